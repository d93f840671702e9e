// The runs of each, side by side.
/* global $, update, element, shape, fill, digits, apart, label, tinted, shortened, widthOf, valueText, slackText */
/* exported drawRuns */

const sketchBox = { width: 220, height: 140, right: 8, top: 16, bottom: 20 };

/** A sketch's points go from 0 to 1000 along each axis. */
function drawSketch({ x, y, points, apart: others = [], why, lines = [] }) {
  const smallWidth = (value) => (widthOf(digits(value, 3)) * 10) / 12, left = 10 + Math.max(24, smallWidth(y.low), smallWidth(y.high));
  const { width, height, right, top, bottom } = sketchBox, [across, up] = [width - left - right, height - top - bottom];
  const place = ([a, b]) => `${(left + (across * a) / 1000).toFixed(1)} ${(top + up - (up * b) / 1000).toFixed(1)}`;
  return shape("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${y.name} against ${x.name}` },
    shape("path", { class: "frame", d: `M${left - 4} ${top}V${top + up + 4}H${width - right}` }),
    shape("path", { class: "model", d: lines.map((line) => "M" + line.map(place).join("L")).join("") }),
    shape("path", { class: "apart", d: others.map((p) => `M${place(p)}m-2.5 0a2.5 2.5 0 1 1 5 0a2.5 2.5 0 1 1-5 0`).join("") }),
    why ? label(width - right, 9, "end", `○ ${why}`) : "",
    shape("path", { class: "observed", d: points.map((p) => `M${place(p)}h0`).join("") }),
    label(left - 7, top + 7, "end", digits(y.high, 3)), label(left - 7, top + up, "end", digits(y.low, 3)), label(0, 9, "start", shortened(y.name + (y.log ? " (log)" : ""), why ? width - 50 : width)),
    label(left, height - 3, "start", digits(x.low, 3)), label(width - right, height - 3, "end", digits(x.high, 3)),
    label(left + across / 2, height - 3, "middle", shortened(x.name + (x.log ? " (log)" : ""), 1.2 * (across - 2 * Math.max(smallWidth(x.low), smallWidth(x.high)) - 6))));
}

function drawTile(tile) {
  const values = element("table");
  fill(values, null, [
    tile.objective && ["objective", tile.objective], tile.r_squared !== undefined && ["R²", apart(tile.r_squared, 4, 0, 1)],
    ...(tile.values ?? []).map((v) => [v.name, valueText(v)]),
  ].filter(Boolean));
  const notes = (tile.notes ?? []).map((note) => element("p", {}, note));
  return element("article", { key: tile.title },
    element("h3", {}, tile.title, " ", tile.state === "finished" ? "" : tinted(tile.state, tile.state)),
    tile.sketch ? drawSketch(tile.sketch) : "", values, tile.error ? element("p", { className: "bad" }, tile.error) : "",
    ...(tile.broken ?? []).map((c) => element("p", {}, `${c.constraint} is `, slackText(c))),
    notes.length > 0 ? element("details", {}, element("summary", {}, `${notes.length} note(s)`), ...notes) : "");
}

const tileOrders = {
  given: () => 0,
  worst: (a, b) => (a.r_squared ?? -Infinity) - (b.r_squared ?? -Infinity) || 0,
  trouble: (a, b) => Boolean(b.error) - Boolean(a.error) || Boolean(b.notes) - Boolean(a.notes),
};

function drawRuns({ runs }) {
  $("runs-card").hidden = !runs;
  if (!runs) return;
  $("worst-first").hidden = !runs.tiles.some((tile) => tile.r_squared !== undefined);
  update($("runs"), ...runs.tiles.toSorted(tileOrders[$("run-order").value]).map(drawTile));
  update($("runs-note"), runs.tiles.length < runs.total ? `These are ${runs.tiles.length} of the ${runs.total} runs. All are in summary.csv.` : "");
}
