/* global $, element, fill, digits, apart, valueText, brief, duration */
/* exported drawTables */

const tinted = (text, className) => element("span", { className }, text);

function drawFigures(view) {
  const r = view.result, score = r.discovery?.holdout ?? r.discovery?.training;
  const figures = [
    [r.feasible || r.objective === null ? "Best objective" : "Best, not feasible", digits(r.objective, Math.abs(r.objective) < 1e-2 ? 5 : 9)],
    ["Time", duration(r.seconds)],
    ["Evaluations", brief(r.evaluations)],
    ["Evaluations/s", brief(r.state === "running" ? view.islands.reduce((sum, i) => sum + i.rate, 0) : r.evaluations / (r.seconds || 1))],
    r.restarts && ["Restarts that agree", `${r.restarts.agreeing} of ${r.restarts.finished}`],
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

function drawAnswer({ result: r, variables, report }) {
  $("answer-title").textContent = r.state === "finished" ? "Answer" : "Best so far";
  const value = ["value", (e) => (e.value === null ? "–" : valueText(e.value, e.error, e))], error = r.fit?.standard_errors && ["±", (e) => digits(e.error, 3)];
  fillEstimates($("variables"), variables, [
    ["variable", (e) => e.name], value, error, r.fit?.intervals && ["95% interval", intervalText],
    ["min", (e) => tinted(digits(e.min, 15), "left")], ["", (e) => range(e, e.value)], ["max", (e) => tinted(digits(e.max, 15), "left")],
  ]);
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

function drawIslands({ result, islands }) {
  const all = result.islands.map((i, k) => ({ ...islands[k], ...i })), counts = new Map();
  all.forEach((i) => counts.set(i.state, 1 + (counts.get(i.state) ?? 0)));
  $("island-count").textContent = [...counts].map(([state, n]) => `${n} ${state}`).join(", ") || "none has joined yet";
  fill($("islands"), ["slot", "state", "device", "heard", "generation", "rate", "best", "sent", "received", "dropped", "checkpoint"],
    all.toSorted((a, b) => trouble(a) - trouble(b) || a.slot - b.slot).slice(0, 1000).map((i) => [
      String(i.slot), tinted(i.state, i.state), element("span", { title: i.device }, i.device), ago(i.heard), brief(i.generations),
      i.compiling ? "compiling" : i.state === "running" ? `${brief(i.rate)}/s` : "–",
      digits(i.objective), brief(i.sent), brief(i.received), brief(i.dropped), ago(i.saved),
    ]));
  drawMap(all);
}

const ago = (seconds) => (seconds === undefined ? "–" : seconds < 1 ? "now" : `${duration(Math.round(seconds))} ago`);

/** Islands round a ring. A link bends to the left of its way, and ends in a head. */
function drawMap(all) {
  const shape = (tag, attributes, ...children) => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
    made.append(...children);
    return made;
  };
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
