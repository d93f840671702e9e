// The headline figures, and the values of the answer.
/* global $, update, element, tinted, fill, apart, brief, duration, evolves, slackText */
/* exported drawAnswer, valueText */

function objectiveFigure({ result: { feasible, estimate }, objective, tradeoff, runs }) {
  if (runs) return ["Runs finished", `${runs.finished.toLocaleString("en")} of ${runs.total.toLocaleString("en")}`];
  if (tradeoff) return ["Points on the front", String(tradeoff.points.length)];
  if (!feasible) return ["Best objective", "none"];
  if (!estimate) return ["Best objective", objective];
  return [estimate.repeats > 1 ? `Mean of ${estimate.repeats} repeats` : "Rough estimate", objective];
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
    r.restarts && r.feasible && evolves(view) && ["Restarts that agree", `${r.restarts.agreeing} of ${r.restarts.finished}`],
    typeof (view.fit ?? score)?.r_squared === "number" && [r.discovery?.holdout ? "R², held out" : "R²", apart((view.fit ?? score).r_squared, 7, 0, 1)],
    typeof score?.accuracy === "number" && [r.discovery.holdout ? "Accuracy, held out" : "Accuracy", `${apart(100 * score.accuracy, 3, 0, 100)}%`],
  ];
  update($("figures"), ...figures.filter(Boolean).map(([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value))));
  update($("notes"), ...(r.notes ?? []).map((note) => element("li", {}, note)));
}

/** Where a value lies between its bounds. */
function range({ min, max, log }, x) {
  const scale = log ? Math.log : (y) => y / 2, dot = element("i");
  dot.style.left = `${max > min ? (100 * (scale(x) - scale(min))) / (scale(max) - scale(min)) : 50}%`;
  return element("div", { className: "range" }, dot);
}

const valueText = ({ text, error }) => text + (error ? ` ±\u00a0${error}` : "");

/** A line may break between words, but not at the sign of an exponent. */
const unbroken = (text) => element("span", {}, ...text.split(/( )/).map((word) => (/\de[-+]/.test(word) ? tinted(word, "unbroken") : word)));

/** A list that would stretch the table stands in a card of its own. */
const isLong = ({ list, text }) => list === "array" || (list && text.length > 60);

function boundsCell({ bounds, text }) {
  if (!bounds) return "";
  const within = Number.isNaN(Number(text)) ? "to" : range(bounds, Number(text));
  return element("div", { className: "bounds left" }, String(bounds.min), " ", within, " ", String(bounds.max));
}

/** An array's elements are numbered by its style. An ordering is read in one line. */
function listOf({ name, list, text }) {
  const items = list === "ordering" ? element("p", {}, text) : element("ol", {}, ...text.split(", ").map((item) => element("li", {}, item)));
  return element("div", {}, element("h2", {}, name), items);
}

function fillValues(table, heading, rows = []) {
  const columns = [
    [heading, (e) => (e.name.length > 12 ? element("div", { className: "long-name" }, e.name) : e.name)], ["value", (e) => (isLong(e) ? tinted("see below", "left") : unbroken(valueText(e)))],
    rows.some((e) => e.interval) && ["95% interval", (e) => unbroken(e.interval ?? "–")], rows.some((e) => e.bounds) && ["bounds", boundsCell],
  ].filter(Boolean);
  fill(table, columns.map(([name]) => name), rows.map((e) => columns.map(([, cell]) => cell(e))));
}

function answerTitle({ state, feasible }) {
  if (!feasible) return "The nearest to feasible";
  return state === "finished" ? "Answer" : "Best so far";
}

function drawValues({ result: r, variables, outputs, report, title }) {
  $("answer-card").hidden = !variables;
  update($("answer-title"), title ?? answerTitle(r));
  fillValues($("variables"), "variable", variables);
  fillValues($("outputs"), "output", outputs);
  fillValues($("reported"), "reported", report);
  const lists = [variables, outputs, report].flatMap((rows) => rows?.filter(isLong) ?? []);
  $("lists").hidden = lists.length === 0;
  update($("lists"), ...lists.map(listOf));
  fill($("constraints"), ["constraint", "slack"], (r.constraints ?? []).map((c) => [c.constraint, slackText(c)]));
}

function drawAnswer(view) {
  drawFigures(view);
  drawValues(view);
}
