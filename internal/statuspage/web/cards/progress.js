// How the search has gone, and how near it is to its end.
/* global $, update, element, islandColour, swatch, tinted, fill, brief, duration, evolves, plot, line, steps, decades, wantsLog */
/* exported drawProgress */

const timeAxis = {
  xFormat: duration,
  xSteps: [...decades(-4, 0), 10, 20, 30, ...[1, 2, 5, 10, 20, 30].map((m) => 60 * m), ...[1, 2, 6, 12].map((h) => 3600 * h), ...decades(0, 2).map((d) => 86400 * d)],
};

/** Whether nine tenths of the way are made in the first twentieth of the run, so that an even axis would show only a corner. */
function fallsEarly({ x, y }, log) {
  const heights = log ? y.filter((v) => v > 0).map(Math.log) : y, left = (height) => Math.abs(height - heights.at(-1));
  const most = x[heights.findIndex((height) => left(height) < left(heights[0]) / 10)];
  return most > 0 && most < x.at(-1) / 20;
}

/** Islands share the colours in turn. */
function drawIslandKey(slots) {
  const entry = (mark, text) => element("span", {}, mark, text);
  const entries = [...Map.groupBy(slots, islandColour).values()].map((alike) =>
    entry(swatch(alike[0]), `island ${alike.slice(0, 3).join(", ")}${alike.length > 3 ? ", …" : ""}`));
  update($("island-key"), ...(slots.length > 0 ? [...entries, entry(element("i", { className: "dashes" }), "best of all")] : []));
}

function drawConvergence(view) {
  const axis = $("axis").value;
  $("effort").text = view.trials ? "trials" : "evaluations";
  const of = (style, samples) => ({ style, x: samples.map((s) => s[axis]), y: samples.map((s) => s.objective) });
  const curves = view.islands.filter((i) => i.history?.length > 1), shown = $("by-island").checked ? curves : [], isCrowd = shown.length > 24;
  $("by-island-control").hidden = curves.length < 2 && shown.length === 0;
  const series = shown.map((i) => of(line(`island ${i.slot}`, islandColour(i.slot), { width: isCrowd ? 0.7 : 2, alpha: isCrowd ? 0.5 : 1 }), i.history));
  series.push(of(shown.length > 0 ? line("best", "ink", { paths: steps, width: 1.5, dash: [3, 4] }) : line("best", "accent", { paths: steps }), view.history));
  drawIslandKey(shown.map((i) => i.slot));
  const log = wantsLog(series.flatMap((s) => [s.y[0], s.y.at(-2), s.y.at(-1)]));
  plot("convergence", { series, legend: shown.length === 0, ...(axis === "seconds" ? timeAxis : { xFormat: brief }), log, logX: fallsEarly(series.at(-1), log) });
  $("convergence").dataset.reach = view.history.at(-1)?.evaluations ?? 0;
}

/** A run that is queued, or failed before it began, has rules that are not known yet. */
function drawRules({ rules, result, last }) {
  $("rules-card").hidden = rules.length === 0 && (last || result.state === "queued" || Boolean(result.waits_for));
  fill($("rules"), null, rules.length === 0 ? [["None: the run goes on until it is stopped."]] : rules.map(({ name, text, share }) => [
    tinted(name, name === result.stop && result.feasible ? "good" : ""), text,
    share === undefined ? "" : element("div", { className: "share" }, element("progress", { value: share, ariaLabel: name }), `${Math.floor(100 * share)}%`),
  ]));
}

/** A run that had its answer from the first would show only a flat line. */
function hasNoCurve({ history, result }) {
  if (history.length === 0) return true;
  return ["converged", "target"].includes(result.stop) && Math.abs(history[0].objective - history.at(-1).objective) <= 1e-7 * Math.abs(history[0].objective);
}

function drawProgress(view) {
  $("convergence-card").hidden = Boolean(view.tradeoff || view.runs) || hasNoCurve(view);
  if (!$("convergence-card").hidden) drawConvergence(view);
  drawRules(view);
  const spread = (!view.last && evolves(view) && view.diversity) || [];
  $("diversity-card").hidden = spread.length < 2;
  if (spread.length >= 2) {
    const y = spread.map((s) => s.objective);
    plot("diversity", {
      series: [{ style: line("spread of costs in a leading deme", "second", { width: 1.5 }), x: spread.map((s) => s.seconds), y }],
      ...timeAxis, log: wantsLog(y), height: 130,
    });
  }
}
