// The headline figures, and the values of the answer.
/* global $, element, tinted, fill, digits, apart, valueText, brief, duration, evolves */
/* exported drawAnswer */

function objectiveTitle({ objective, feasible, estimate }) {
  if (!feasible && objective !== null) return "Best, not feasible";
  if (!estimate) return "Best objective";
  return estimate.repeats > 1 ? `Mean of ${estimate.repeats} repeats` : "Rough estimate";
}

function objectiveFigure({ result: r, tradeoff, runs }) {
  if (runs) return ["Runs finished", `${runs.finished.toLocaleString("en")} of ${runs.total.toLocaleString("en")}`];
  if (tradeoff) return ["Points on the front", String(tradeoff.points.length)];
  const error = r.estimate?.standard_error;
  if (!error) return [objectiveTitle(r), digits(r.objective, Math.abs(r.objective) < 1e-2 ? 5 : 9)];
  const count = Math.min(15, Math.max(2, 2 + Math.ceil(Math.log10(Math.abs(r.objective) / error))));
  return [objectiveTitle(r), `${digits(r.objective, count)} ± ${digits(error, 2)}`];
}

function workFigures({ result: r, islands, trials }) {
  if (trials) return [["Trials", trials.total.toLocaleString("en")], ["Failed", trials.failed.toLocaleString("en")], r.state === "running" && ["Under way", String(trials.under_way)]];
  const rate = r.state === "running" ? islands.reduce((sum, i) => sum + i.rate, 0) : r.evaluations / (r.seconds || 1);
  return [["Evaluations", brief(r.evaluations)], ["Evaluations/s", brief(rate)]];
}

function drawFigures(view) {
  const r = view.result, score = r.discovery?.holdout ?? r.discovery?.training;
  const figures = [
    objectiveFigure(view), view.runs && ["Failed", view.runs.failed.toLocaleString("en")], ["Time", duration(r.seconds)], ...workFigures(view),
    r.restarts && evolves(view) && ["Restarts that agree", `${r.restarts.agreeing} of ${r.restarts.finished}`],
    typeof (r.fit ?? score)?.r_squared === "number" && [r.discovery?.holdout ? "R², held out" : "R²", apart((r.fit ?? score).r_squared, 7, 0, 1)],
    typeof score?.accuracy === "number" && [r.discovery.holdout ? "Accuracy, held out" : "Accuracy", `${apart(100 * score.accuracy, 3, 0, 100)}%`],
  ];
  $("figures").replaceChildren(...figures.filter(Boolean).map(([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value))));
  $("notes").replaceChildren(...(r.notes ?? []).map((note) => element("li", {}, note)));
}

/** Where a value lies between its bounds. */
function range({ min, max, log }, x) {
  const scale = log ? Math.log : (y) => y / 2, dot = element("i");
  dot.style.left = `${max > min ? (100 * (scale(x) - scale(min))) / (scale(max) - scale(min)) : 50}%`;
  return element("div", { className: "range" }, dot);
}

function intervalText({ interval, error }) {
  if (!interval) return "–";
  const [low, high] = interval.map((x) => (x === null ? null : digits(x, error > 0 && x !== 0 ? Math.min(15, Math.max(4, 3 + Math.ceil(Math.log10(Math.abs(x) / error)))) : 7)));
  if (low === null) return high === null ? "anywhere within its bounds" : `${high} or less`;
  return high === null ? `${low} or more` : `${low} to ${high}`;
}

/** A table of values. Each column is a heading and what it shows of a value, or false. */
function fillEstimates(table, estimates, columns) {
  const shown = columns.filter(Boolean), cut = estimates?.cut ? [["…", "the rest is in result.json"]] : [];
  fill(table, shown.map(([heading]) => heading), [...(estimates?.rows ?? []).map((e) => shown.map(([, cell]) => cell(e))), ...cut]);
}

function drawValues({ result: r, variables, outputs, report, title, runs }) {
  $("answer-card").hidden = Boolean(runs || r.model);
  $("answer-title").textContent = title ?? (r.state === "finished" ? "Answer" : "Best so far");
  const isText = (e) => typeof e.value === "string", ofNumber = (cell) => (e) => (isText(e) ? "" : cell(e));
  const value = ["value", (e) => (isText(e) ? e.value : valueText(e.value, e.error, e))], error = r.fit?.standard_errors && ["±", (e) => digits(e.error, 3)];
  fillEstimates($("variables"), variables, [
    ["variable", (e) => e.name], value, error, r.fit?.intervals && ["95% interval", intervalText],
    ["min", ofNumber((e) => tinted(digits(e.min, 15), "left"))], ["", ofNumber((e) => range(e, e.value))], ["max", ofNumber((e) => tinted(digits(e.max, 15), "left"))],
  ]);
  fillEstimates($("outputs"), outputs, [["output", (e) => e.name], ["value", (e) => digits(e.value, 10)]]);
  fillEstimates($("reported"), report, [["reported", (e) => e.name], value, error]);
  fill($("constraints"), ["constraint", "slack"], (r.constraints ?? []).map((c) => [c.constraint, slackText(c)]));
}

function slackText({ satisfied, equality, slack }) {
  if (!satisfied) return tinted(`broken by ${digits(-slack, 4)}`, "bad");
  if (!equality) return digits(Math.max(0, slack), 4);
  return slack < 0 ? `met within ${digits(-slack, 2)}` : "met";
}

function drawAnswer(view) {
  drawFigures(view);
  drawValues(view);
}
