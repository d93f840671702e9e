// How the search has gone, and how near it is to its end.
/* global $, element, tinted, fill, brief, duration, evolves, plot, line, steps, decades, wantsLog */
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

function drawConvergence(view) {
  const axis = $("axis").value;
  $("effort").text = view.trials ? "trials" : "evaluations";
  const of = (style, samples) => ({ style, x: samples.map((s) => s[axis]), y: samples.map((s) => s.objective) });
  const series = $("by-island").checked
    ? view.islands.filter((i) => i.history?.length).map((i) => of(line(`island ${i.slot}`, "faint", { width: 0.7, alpha: view.islands.length > 24 ? 0.25 : 1 }), i.history))
    : [];
  series.push(of(line("best", "accent", { paths: steps }), view.history));
  const log = wantsLog(series.flatMap((s) => [s.y[0], s.y.at(-2), s.y.at(-1)]));
  plot("convergence", { series, ...(axis === "seconds" ? timeAxis : { xFormat: brief }), log, logX: fallsEarly(series.at(-1), log) });
  $("convergence").dataset.reach = view.history.at(-1)?.evaluations ?? 0;
}

function drawRules({ rules, result }) {
  fill($("rules"), null, rules.length === 0 ? [["None: the run goes on until it is stopped."]] : rules.map((rule) => [
    tinted(rule.name, rule.name === result.stop ? "good" : ""), rule.text,
    rule.share === undefined ? "" : element("progress", { value: rule.share, ariaLabel: rule.name }),
  ]));
}

function drawProgress(view) {
  $("convergence-card").hidden = Boolean(view.tradeoff || view.runs);
  if (!$("convergence-card").hidden) drawConvergence(view);
  drawRules(view);
  const spread = (evolves(view) && view.diversity) || [];
  $("diversity-card").hidden = spread.length < 2;
  if (spread.length >= 2) {
    const y = spread.map((s) => s.objective);
    plot("diversity", {
      series: [{ style: line("spread of costs in a leading deme", "second", { width: 1.5 }), x: spread.map((s) => s.seconds), y }],
      ...timeAxis, log: wantsLog(y), height: 130,
    });
  }
}
