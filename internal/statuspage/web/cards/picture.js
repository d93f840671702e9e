// The data beside the model, and the residuals.
/* global $, element, plot, line, dots */
/* exported drawPicture */

/** Offers a fit's responses, and returns the picture of the chosen one. */
function chosenPicture(first) {
  const all = first ? [first, ...(first.others ?? [])] : [], select = $("response");
  $("response-control").hidden = all.length < 2;
  if (select.length !== all.length) select.replaceChildren(...all.map((p) => element("option", {}, p.response)));
  return all[select.selectedIndex];
}

function drawPicture(view) {
  const p = chosenPicture(view.picture);
  $("picture-card").hidden = $("residuals-card").hidden = !p;
  if (!p) return;
  const x = p.x ?? p.fitted, xLabel = p.input ?? "predicted";
  // Points that share an x are nudged apart, since a chart has one row for each x.
  // A log axis has a zero a little to the left of the curve.
  const order = x.map((_, i) => i).sort((a, b) => x[a] - x[b]), tieBreak = 1e-9 * (x[order.at(-1)] - x[order[0]] || 1), logX = Boolean(p.log_x);
  const xs = order.map((i, k) => (logX ? (x[i] || p.curve.x[0] / 2) * (1 + 1e-9 * k) : x[i] + k * tieBreak)), ends = [xs[0], xs.at(-1)];
  const model = p.curve ? { style: line("model", "second", { width: 1.5, pxAlign: 0 }), x: p.curve.x, y: p.curve.y } : { style: line("perfect", "second", { width: 1 }), x: ends, y: ends };
  $("picture-title").textContent = p.input ? "Data and fitted curve" : "Actual against predicted";
  plot("picture", { series: [{ style: dots("observed", "accent"), x: xs, y: order.map((i) => p.observed[i]) }, model], xLabel, logX, yLabel: p.response });
  plot("residuals", {
    series: [{ style: dots("residual", "accent"), x: xs, y: order.map((i) => p.observed[i] - p.fitted[i]) }, { style: line("zero", "second", { width: 1 }), x: ends, y: [0, 0] }],
    xLabel, logX,
  });
}
