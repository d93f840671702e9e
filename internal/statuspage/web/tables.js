/* global $, element, shape, fill, digits, apart, valueText, brief, duration */
/* exported drawTables, tinted, evolves */

const tinted = (text, className) => element("span", { className }, text);

/** Whether the run has generations, and so diversity and migrants. One that only models its trials has none, and nor do the runs of each together. */
const evolves = (view) => !view.runs && (!view.trials || view.result.islands.some((i) => i.generations > 0));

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

function drawAnswer({ result: r, variables, outputs, report, title }) {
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

function drawFit({ result: { fit }, correlations }) {
  $("fit-card").hidden = !fit;
  if (!fit) return;
  const share = (x) => (x === null ? "–" : apart(x, 7, 0, 1)), criterion = (x) => x?.toFixed(2);
  fill($("statistics"), null, [
    ["rows", String(fit.rows)], ["values", fit.responses && String(fit.observations)], ["degrees of freedom", String(fit.degrees_of_freedom)],
    ["χ²", fit.chi_square === undefined ? null : digits(fit.chi_square)], ["residual deviation", digits(fit.residual_deviation, 5)],
    ["AIC", criterion(fit.aic)], ["BIC", criterion(fit.bic)],
  ].filter(([, text]) => text));
  fill($("responses"), ["response", "rows", "R²", "residual deviation"],
    (fit.responses ?? []).map((r) => [r.response, String(r.rows), share(r.r_squared), digits(r.residual_deviation, 5)]));
  fill($("correlations"), ["most correlated", "with", "r"], (correlations ?? []).map((c) => [c.first, c.second, apart(c.r, 3, -1, 1)]));
}

function slackText({ satisfied, equality, slack }) {
  if (!satisfied) return tinted(`broken by ${digits(-slack, 4)}`, "bad");
  if (!equality) return digits(Math.max(0, slack), 4);
  return slack < 0 ? `met within ${digits(-slack, 2)}` : "met";
}

function drawModel({ result: r, model, classes }) {
  $("model").hidden = !model;
  if ($("model").textContent !== (model ?? "")) $("model").textContent = model ?? ""; // A selection survives.
  const confusion = r.discovery?.confusion ?? [];
  fill($("confusion"), ["is \\ given", ...(classes ?? [])], confusion.map((counts, i) => [
    classes[i], ...counts.map((n, k) => tinted(String(n), i === k ? "good" : n > 0 ? "bad" : "left")),
  ]));
}

function drawRules({ rules, result }) {
  fill($("rules"), null, rules.length === 0 ? [["None: the run goes on until it is stopped."]] : rules.map((rule) => [
    tinted(rule.name, rule.name === result.stop ? "good" : ""), rule.text,
    rule.share === undefined ? "" : element("progress", { value: rule.share, ariaLabel: rule.name }),
  ]));
}

const trouble = (island) => ["failed", "lost", "starting"].indexOf(island.state) >>> 0; // Any other state comes last.

function drawIslands(view) {
  const all = view.result.islands.map((i, k) => ({ ...view.islands[k], ...i })), counts = new Map();
  all.forEach((i) => counts.set(i.state, 1 + (counts.get(i.state) ?? 0)));
  $("island-count").textContent = [...counts].map(([state, n]) => `${n} ${state}`).join(", ") || "none has joined yet";
  const hasGenerations = evolves(view), migration = ["sent", "received", "dropped"].map((name) => [name, (i) => brief(i[name])]);
  const columns = [
    ["slot", (i) => String(i.slot)], ["state", (i) => tinted(i.state, i.state)], ["device", (i) => element("span", { title: i.device }, i.device)], ["heard", (i) => ago(i.heard)],
    ...(view.trials ? [["workers", (i) => String(i.workers ?? "–")], ["trials", (i) => brief(i.evaluations)], ["failed", (i) => brief(i.failures ?? 0)]] : []),
    ...(hasGenerations ? [["generation", (i) => brief(i.generations)], ["rate", (i) => (i.compiling ? "compiling" : i.state === "running" ? `${brief(i.rate)}/s` : "–")]] : []),
    view.runs ? ["evaluations", (i) => brief(i.evaluations)] : ["best", (i) => digits(i.objective)],
    ...(hasGenerations ? [...migration, ["checkpoint", (i) => ago(i.saved)]] : []),
  ];
  fill($("islands"), columns.map(([heading]) => heading),
    all.toSorted((a, b) => trouble(a) - trouble(b) || a.slot - b.slot).slice(0, 1000).map((i) => columns.map(([, cell]) => cell(i))));
  $("grid").className = hasGenerations ? "islands" : "";
  $("map").toggleAttribute("hidden", !hasGenerations);
  drawMap(all);
}

const ago = (seconds) => (seconds === undefined ? "–" : seconds < 1 ? "now" : `${duration(Math.round(seconds))} ago`);

/** Islands round a ring. A link bends to the left of its way, and ends in a head. */
function drawMap(all) {
  const radius = Math.max(1.5, Math.min(12, 250 / all.length)), few = all.length <= 24;
  const places = new Map(all.map((i, k) => [i.slot, [-100 * Math.cos((2 * Math.PI * k) / all.length), -100 * Math.sin((2 * Math.PI * k) / all.length)]]));
  const linked = new Set(all.filter((i) => ["running", "finished"].includes(i.state)).map((i) => i.slot));
  const links = all.flatMap((i) => (i.sends_to ?? []).filter((to) => linked.has(i.slot) && linked.has(to)).slice(few ? 0 : -1).map((to) => {
    const [x0, y0] = places.get(i.slot), [x1, y1] = places.get(to), cx = (x0 + x1) / 3 + (y1 - y0) / 5, cy = (y0 + y1) / 3 - (x1 - x0) / 5;
    const way = Math.atan2(y1 - cy, x1 - cx), back = (length, turn) => `${x1 - length * Math.cos(way + turn)} ${y1 - length * Math.sin(way + turn)}`;
    const head = few ? `M${back(radius + 8, 0.2)}L${back(radius, 0)}L${back(radius + 8, -0.2)}` : "";
    return shape("path", { d: `M${x0} ${y0}Q${cx} ${cy} ${back(radius, 0)}${head}`, opacity: few ? 0.8 : 0.25, "stroke-width": few ? 1.2 : 0.5 });
  }));
  $("map").setAttribute("viewBox", all.length > 2 ? "-120 -120 240 240" : "-120 -40 240 80");
  $("map").replaceChildren(...links, ...all.map((i) => {
    const [x, y] = places.get(i.slot), r = trouble(i) < 2 ? Math.max(radius, 4) : radius;
    return shape("g", { class: i.state }, shape("title", {}, `island ${i.slot}: ${i.state}`), shape("circle", { cx: x, cy: y, r }), few ? shape("text", { x, y }, String(i.slot)) : "");
  }));
}

function drawTables(view) {
  [drawFigures, drawAnswer, drawFit, drawModel, drawRules, drawIslands].forEach((draw) => draw(view));
  fill($("events"), null, (view.events ?? []).toReversed().map((e) => [tinted(new Date(e.at).toLocaleTimeString(), "left"), tinted(e.text, e.kind)]));
}
