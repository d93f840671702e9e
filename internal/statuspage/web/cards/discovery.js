// A discovery's model and how to read it, its truth table or confusion table, and its front of size against error.
/* global $, element, tinted, update, fill, digits, apart, plot, line, steps, wantsLog */
/* exported drawDiscovery */

const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const percentage = (share) => `${apart(100 * share, 3, 0, 100)}%`;
const sumOf = (numbers) => numbers.reduce((sum, n) => sum + n, 0);

/** Whether some names, as headings side by side, fit a phone. If not, they are turned upright. */
const fitAcross = (names) => sumOf(names.map((name) => name.length + 1)) <= 30;

const gateKinds = [
  ["and", "x and y", "both are 1"], ["or", "x or y", "either is 1, or both"], ["xor", "x != y", "just one is 1"],
  ["nand", "not (x and y)", "either is 0, or both"], ["nor", "not (x or y)", "both are 0"], ["not", "not x", "x is 0"],
];

function modelKey({ kind, model, classes }, size) {
  const hasParts = model.split("\n").length > classes.length;
  return [
    kind === "circuit" && `A circuit${size === undefined ? "" : ` of ${counted(size, "gate")}`}, with a formula for each output. Every value is 0 or 1.`,
    kind === "classification" && "Each class has a formula that scores a row, and the row is given the class with the largest score. Only the differences between scores matter.",
    hasParts && (kind === "circuit" ? "The first lines name gates that feed several others." : "The first lines name parts that are used more than once."),
    model.includes(" < ") && "A comparison, as x < y, is 1 where it holds and 0 elsewhere.",
  ].filter(Boolean).join(" ");
}

/** The gates are counted once the run has ended. Until then, every kind is explained. */
function drawGates(isCircuit, ended) {
  const kinds = gateKinds.filter(([name]) => isCircuit && (!ended || ended.gates?.[name]));
  fill($("gates"), ["gate", "written", "gives 1 if"], kinds.map(([name, written, meaning]) => [
    (ended ? `${ended.gates[name]} × ` : "") + name.toUpperCase(), element("code", {}, written), meaning,
  ]));
}

function drawModel({ result: r, discovery }) {
  const title = r.feasible ? "Answer" : "The nearest to right";
  update($("model-title"), r.state === "finished" ? title : "Best so far");
  update($("model"), discovery.model);
  update($("model-key"), modelKey(discovery, r.discovery?.size));
  drawGates(discovery.kind === "circuit", r.discovery);
}

function truthKey({ rows, wrong_rows, wrong_bits, shown }) {
  const verdict = wrong_rows === 0
    ? `The circuit is right in all of its ${counted(rows, "row")}.`
    : `The circuit has ${counted(wrong_bits, "wrong bit")}, in ${wrong_rows.toLocaleString("en")} of its ${counted(rows, "row")}. A wrong bit is boxed.`;
  return shown.length === rows ? verdict : `${verdict} These are ${shown.length} of the rows${wrong_rows > 0 ? ", the wrong ones first" : ""}.`;
}

function drawTruthTable(table) {
  const { inputs, outputs } = table, isAcross = fitAcross([...inputs, ...outputs, ...outputs]);
  const boxes = (names, texts, classOf) => element("div", { className: "bits" }, ...names.map((name, i) => {
    const box = tinted(texts[i], classOf?.(i) ?? "");
    if (isAcross) box.style.width = `${name.length + 1}ch`;
    return box;
  }));
  const heading = (title, names) => element("div", {}, title, boxes(names, names, () => (isAcross ? "" : "upright")));
  const bits = inputs.length + 2 * outputs.length;
  $("truth").classList.toggle("long", bits > 18);
  $("truth-card").classList.toggle("wide", bits > 24);
  $("truth").parentElement.classList.toggle("whole", table.wrong_rows > 0 && table.shown.length === table.rows); // No wrong row is scrolled away.
  update($("truth-key"), truthKey(table));
  fill($("truth"), [heading("inputs", inputs), heading("wanted", outputs), heading("computed", outputs), ""], table.shown.map((row) => [
    boxes(inputs, row.inputs), boxes(outputs, row.wanted), boxes(outputs, row.computed, (i) => (row.computed[i] === row.wanted[i] ? "" : "bad")),
    row.computed === row.wanted ? "" : tinted("✗", "bad"),
  ]));
}

function drawClasses({ confusion, holdout }, classes) {
  update($("classes-key"), `A class's accuracy is the share of its ${holdout ? "held-out" : "training"} rows that the model gives to it.`);
  fill($("classes"), ["class", "right", "accuracy", "mistaken for"], confusion.map((counts, i) => {
    const rows = sumOf(counts), mistakes = counts.map((n, k) => [n, k]).filter(([n, k]) => n > 0 && k !== i).sort(([a], [b]) => b - a);
    return [classes[i], `${counts[i]} of\u00a0${rows}`, rows > 0 ? percentage(counts[i] / rows) : "–", mistakes.map(([n, k]) => `${classes[k]}\u00a0(${n})`).join(", ")];
  }));
}

/** With more classes the confusion table would not fit a page. The list of classes has the same counts. */
const mostConfusedClasses = 12;

function drawConfusion({ confusion }, classes) {
  const headings = classes.map((name) => tinted(name, fitAcross(classes) ? "" : "upright"));
  fill($("confusion"), ["is \\ given", ...headings], confusion.map((counts, i) => [
    classes[i], ...counts.map((n, k) => tinted(String(n), n === 0 ? "left" : i === k ? "good" : "bad")),
  ]));
}

const answerMark = (result) => (result.discovery ? "chosen" : "best so far");

function drawFront({ result, discovery: { kind, front } }) {
  const of = (style, rows, scoreOf) => {
    const kept = rows.filter((row) => typeof scoreOf(row)?.error === "number");
    return { style, x: kept.map((row) => row.size), y: kept.map((row) => scoreOf(row).error) };
  };
  const marked = (label, stroke) => line(label, stroke, { paths: steps, points: { show: true, size: 6 } });
  const ring = line(answerMark(result), "good", { points: { show: true, size: 17, width: 2.5, fill: "transparent" } });
  const series = [
    of(marked(front[0].formula || kind === "circuit" ? "training" : "relative error", "accent"), front, (row) => row.training),
    of(marked("held out", "second"), front, (row) => row.holdout),
    of(ring, front.filter((row) => row.is_answer), (row) => row.holdout ?? row.training),
  ].filter((s) => s.x.length > 0);
  const yLabel = kind === "classification" && front[0].formula ? "share of rows wrong" : "error";
  plot("front", { series, xLabel: "size", yLabel, xSteps: [1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 2e3, 5e3, 1e4], log: wantsLog(series[0].y) });
}

function scoreCell({ error, r_squared, accuracy }) {
  if (error === null) return "not finite";
  if (accuracy !== undefined) return percentage(accuracy);
  return element("div", {}, digits(error, 4), r_squared === undefined ? "" : element("small", {}, `R² ${apart(r_squared, 4, 0, 1)}`));
}

/** A long model is folded, but for on paper. */
function formulaCell({ formula }) {
  const whole = element("code", {}, formula);
  return formula.length <= 300 ? whole : element("details", {}, element("summary", {}, `${formula.slice(0, 200).replaceAll("\n", "; ")} …`), whole);
}

function drawModels({ result, discovery: { kind, front } }) {
  const score = kind === "classification" ? "accuracy" : "error";
  const choice = result.discovery ? result.discovery.reason ?? "" : "When the run ends, their constants are fitted and one is chosen.";
  update($("models-key"), `These are the best that the search found for their size, which counts operations. ${choice}`);
  fill($("models"), ["size", `training ${score}`, front[0].holdout && `held-out ${score}`, "formula"].filter(Boolean), front.map((row) => [
    row.is_answer ? tinted(`${row.size} ${answerMark(result)}`, "chosen") : String(row.size),
    scoreCell(row.training), row.holdout && scoreCell(row.holdout), formulaCell(row),
  ].filter(Boolean)));
  update($("models-note"), front.some((row) => row.is_cut) ? "The longest are cut short here; result.json has each in full." : "");
}

function drawDiscovery(view) {
  const { discovery } = view, ended = view.result.discovery;
  const card = (name, isShown, drawCard) => {
    $(name + "-card").hidden = !isShown;
    if (isShown) drawCard();
  };
  card("model", discovery, () => drawModel(view));
  card("truth", discovery?.truth_table, () => drawTruthTable(discovery.truth_table));
  card("classes", ended?.confusion, () => drawClasses(ended, discovery.classes));
  card("confusion", ended?.confusion?.length <= mostConfusedClasses, () => drawConfusion(ended, discovery.classes));
  card("front", discovery?.front.length > 1, () => drawFront(view));
  card("models", discovery?.front[0]?.formula, () => drawModels(view));
}
