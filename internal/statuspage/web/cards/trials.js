// The calls to a program: a table of them, and the objective against each variable.
/* global $, update, element, shape, fill, digits, duration, tinted, wantsLog, ticksOf, label, rule, shortened, widthOf, uncrowded */
/* exported drawTrials */

/** What each part was last drawn from. Thousands of rows are not made again each second. */
const drawnFrom = new Map();

function whenChanged(part, listing, settings, draw) {
  const old = drawnFrom.get(part), form = JSON.stringify(settings);
  if (old?.listing !== listing || old.form !== form) draw();
  drawnFrom.set(part, { listing, form });
}

/** How a trial is marked, or null if it has said nothing of its point. */
function kindOf(trial, best) {
  if (trial.state !== "answered") return trial.state === "failed" ? "failed" : null;
  if (trial.objectives.includes(null)) return "failed";
  return best.has(trial.number) ? "best" : trial.feasible ? "feasible" : "infeasible";
}

/** The path of each kind of mark about its place, in the order of drawing. */
const marks = {
  infeasible: "m-2.5 0a2.5 2.5 0 1 1 5 0a2.5 2.5 0 1 1-5 0", feasible: "m-3 0a3 3 0 1 1 6 0a3 3 0 1 1-6 0", failed: "m-3-3l6 6m0-6l-6 6", best: "m0-7l7 7l-7 7l-7-7z",
};

/** A scale has ticks, their text, and a place from 0 to 1 for a value. */
function numberScale({ low, high, log, whole }, count) {
  const even = log ? (x) => Math.log(Math.max(x, low)) : (x) => x / 2;
  const round = ticksOf({ low, high, log }, count).filter((x) => !whole || Number.isInteger(x));
  const shown = high > low ? Math.min(15, Math.max(3, 2 + Math.ceil(Math.log10(Math.max(-low, high) / (high - low))))) : 7;
  return {
    ticks: round.length > 1 || !(high > low) ? round : [low, high], text: (x) => digits(x, shown),
    place: (x) => (high > low ? (even(x) - even(low)) / (even(high) - even(low)) : 0.5),
  };
}

/** A strip for each text, across which the trials are spread by their numbers. Where strips are narrow, only some have their text. */
function textScale(texts, width) {
  const every = Math.ceil((28 * texts.length) / width);
  return {
    ticks: texts.map((_, i) => i).filter((i) => i % every === 0), text: (i) => shortened(texts[i], (every * width) / texts.length),
    place: (i, number) => (i + 0.5 + (number ? 0.6 * (((number * 0.618034) % 1) - 0.5) : 0)) / texts.length,
  };
}

/** On a logarithmic scale, an exact 0 is drawn at the bottom. */
function objectiveScale(values) {
  const log = wantsLog(values), spanned = log ? values.filter((y) => y > 0) : values.length > 0 ? values : [0, 1];
  return numberScale({ low: Math.min(...spanned), high: Math.max(...spanned), log }, 5);
}

/** Points are {kind, trial, y}. Those that failed have no y, and stand in a row above the rest. */
function plotAgainst(variable, j, points, up, width) {
  const hasFailures = points.some((p) => p.kind === "failed"), top = hasFailures ? 22 : 2, bottom = 170;
  const left = 10 + Math.max(hasFailures ? widthOf("failed") : 0, ...up.ticks.map((t) => widthOf(up.text(t)))), right = width - 10;
  const across = variable.texts ? textScale(variable.texts, right - left) : numberScale({ ...variable, low: variable.min, high: variable.max }, Math.max(2, Math.floor((right - left) / 50)));
  const x = (value, number) => left + 7 + across.place(value, number) * (right - left - 14), y = (value) => bottom - 8 - up.place(value) * (bottom - top - 16);
  const markOf = (p) => `M${x(p.trial.values[j], p.trial.number).toFixed(1)} ${p.kind === "failed" ? 9 : y(p.y).toFixed(1)}${marks[p.kind]}`;
  const inside = (at, text) => Math.min(Math.max(at, widthOf(text) / 2 + 1), width - widthOf(text) / 2 - 1);
  const ticks = uncrowded(across.ticks.map((t) => ({ x: x(t), at: inside(x(t), across.text(t)), text: across.text(t) })), 1, (text) => (variable.texts ? 0 : widthOf(text)));
  const title = variable.name + (variable.log ? " (log)" : "");
  return shape("svg", { viewBox: `0 0 ${width} ${bottom + 36}`, role: "img", "aria-label": `The objective against ${variable.name}` },
    ...up.ticks.flatMap((t) => [rule(left, y(t), right, y(t)), label(left - 6, y(t) + 4, "end", up.text(t))]),
    ...ticks.flatMap((t) => [rule(t.x, top, t.x, bottom), label(t.at, bottom + 14, "middle", t.text)]),
    hasFailures ? label(left - 6, 13, "end", "failed") : "", label((left + right) / 2, bottom + 31, "middle", shortened(title, right - left), { class: "name" }),
    ...Object.keys(marks).map((kind) => shape("path", { class: kind, d: points.filter((p) => p.kind === kind).map(markOf).join("") })));
}

function drawPlots(listing, best, k, room) {
  const inRow = Math.min(listing.variables.filter((v) => !v.is_item).length, Math.floor(room / 255)), width = Math.max(200, room / Math.max(1, inRow) - 12);
  const points = listing.rows.map((trial) => ({ trial, kind: kindOf(trial, best), y: trial.objectives[k] })).filter((p) => p.kind);
  const up = objectiveScale(points.filter((p) => p.kind !== "failed").map((p) => p.y));
  const plots = listing.variables.flatMap((variable, j) => (variable.is_item ? [] : [plotAgainst(variable, j, points, up, width)]));
  update($("plots"), ...plots);
  update($("plots-note"), plots.length < listing.all_variables ? `These are ${plots.length} of the ${listing.all_variables} variables. All are in trials.csv.` : "");
}

function outcomeOf(trial, best, bestName) {
  const kind = kindOf(trial, best), infeasible = trial.feasible ? "" : ", not feasible";
  const text = { best: bestName + infeasible, infeasible: "not feasible", feasible: "feasible", failed: trial.state === "failed" ? "failed" : "not finite" }[kind];
  return tinted(text ?? trial.state, kind ?? "left");
}

function inOrder(listing, best, k, order) {
  const newest = listing.rows.toReversed(), sign = listing.maximized[k] ? -1 : 1;
  if (order === "failed") return newest.filter((trial) => kindOf(trial, best) === "failed");
  const rank = (trial) => ["best", "feasible", "infeasible", "failed", null].indexOf(kindOf(trial, best));
  return order === "best" ? newest.sort((a, b) => rank(a) - rank(b) || sign * (a.objectives[k] - b.objectives[k])) : newest;
}

function drawList(listing, rows, best, bestName) {
  const hasFailures = rows.some((trial) => trial.failure), number = (x) => (Number.isSafeInteger(x) ? String(x) : digits(x, 6));
  const header = ["trial", "outcome", ...listing.objectives, ...listing.outputs, ...listing.variables.map((v) => v.name), "time", "island", "purpose", ...(hasFailures ? ["failure"] : [])];
  fill($("trials"), header, rows.map((trial) => [
    String(trial.number), outcomeOf(trial, best, bestName), ...[...trial.objectives, ...trial.outputs].map(number),
    ...trial.values.map((x, j) => listing.variables[j].texts?.[x] ?? number(x)),
    trial.seconds > 0 ? duration(trial.seconds) : "–", trial.island < 0 ? "earlier" : String(trial.island), trial.purpose,
    ...(hasFailures ? [element("div", { className: "failure" }, trial.failure ?? "")] : []),
  ]));
}

/** Says what the table leaves out. */
function listNote({ is_sample, variables, outputs, all_variables, all_outputs }, shown) {
  const cuts = [
    is_sample && "a sample of the trials, with the best and the latest",
    variables.length < all_variables && `${variables.length} of the ${all_variables} variables`,
    outputs.length < all_outputs && `${outputs.length} of the ${all_outputs} outputs`,
  ].filter(Boolean);
  return (shown.length === 0 ? "None so far. " : "") + (cuts.length > 0 ? `This has only ${cuts.join("; and ")}. All are in trials.csv.` : "");
}

function drawTrials(view, listing) {
  $("trials-card").hidden = !listing;
  $("plots-card").hidden = !listing?.variables.some((v) => !v.is_item);
  if (!listing) return;
  const best = new Set(view.trials.best), bestName = listing.objectives.length > 1 ? "on the front" : "best";
  update($("best-key"), bestName);
  $("plotted-control").hidden = listing.objectives.length < 2;
  if ($("plotted").length === 0) $("plotted").append(...listing.objectives.map((name) => element("option", {}, name)));

  const k = $("plotted").selectedIndex, order = $("order").value, room = $("plots").clientWidth;
  whenChanged("plots", listing, [view.trials.best, k, room], () => drawPlots(listing, best, k, room));
  whenChanged("list", listing, [view.trials.best, k, order], () => {
    const rows = inOrder(listing, best, k, order);
    drawList(listing, rows, best, bestName);
    update($("trials-note"), listNote(listing, rows));
  });
}
