// The data beside the model, with its residuals; the states of differential equations; and data whose model cannot be seen.
/* global $, update, element, shape, plot, line, dots, band */
/* exported drawPicture */

/** With more curves than this, bands would hide each other. */
const mostBanded = 4;
const bandShades = { prediction: 0.11, confidence: 0.26 };

/** How a group is drawn. After eight colours come squares and dashes, and rows whose labels are not named are grey. */
function lookOf({ labels }, group) {
  if (!labels) return { marks: "accent", curve: "second" };
  const isNamed = group < labels.length, tint = isNamed ? `series-${group % 8}` : "faint";
  return { name: isNamed ? labels[group] : "other labels", marks: tint, curve: tint, isSquare: isNamed && group >= 8, isFaded: !isNamed };
}

const groupOf = (item) => item.group ?? 0;
const groupsIn = (p) => [...new Set([...(p.points ?? []), ...(p.curves ?? [])].map(groupOf))].sort((a, b) => a - b);

/** A series for each group's points, and one for those of them that are apart. The last group lies beneath. */
function pointSeries(p, x, y) {
  return groupsIn(p).toReversed().flatMap((group) => [false, true].flatMap((isOpen) => {
    const look = lookOf(p, group), points = p.points.filter((point) => groupOf(point) === group && Boolean(point.is_apart) === isOpen);
    const name = [y === "y" ? p.name : y, p.labels && `of ${look.name}`, isOpen && `(${p.apart})`].filter(Boolean).join(" ");
    const style = dots(name, isOpen && p.apart === "held out" ? "second" : look.marks, { isOpen, isSquare: look.isSquare, alpha: look.isFaded ? 0.45 : 0.85 });
    const mayBeWild = isOpen && p.apart === "weight 0";
    return points.length > 0 ? [{ style, x: points.map((point) => point[x]), y: points.map((point) => point[y]), xReach: mayBeWild ? 2 : undefined, yReach: mayBeWild ? 1 : undefined }] : [];
  }));
}

const bandsIn = ({ curves = [] }) => (curves.length > mostBanded ? [] : Object.keys(bandShades).filter((kind) => curves.some((c) => c[kind])));

/** The bands, any points over those, and the curves on top. */
function curveSeries(p, yReach, bandReach, points = []) {
  const curves = p.curves ?? [], bands = bandsIn(p).flatMap((kind) => curves.filter((c) => c[kind]).map((c) => (
    { style: band(`${kind} ${groupOf(c)}`, lookOf(p, groupOf(c)).curve, bandShades[kind]), x: c.x, y: c[kind].low, upper: c[kind].high, yReach: bandReach })));
  return [...bands, ...points, ...curves.map((c) => {
    const look = lookOf(p, groupOf(c)), name = [p.points ? "model" : p.name, p.labels && `of ${look.name}`].filter(Boolean).join(" ");
    return { style: line(name, look.curve, { width: 1.5, pxAlign: 0, spanGaps: false, dash: look.isSquare ? [6, 3] : [] }), x: c.x, y: c.y, yReach };
  })];
}

/** A thin line across the range of some series, with a height for each x. */
function guide(series, height, more) {
  const xs = series.flatMap((s) => (s.xReach ? [] : s.x)).filter((x) => x !== null).sort((a, b) => a - b);
  const x = [...new Set([xs[0], xs.find((v) => v > 0), xs.at(-1)])].filter((v) => v !== undefined);
  return { style: line("", "faint", { width: 1, pxAlign: 0, ...more }), x, y: x.map(height) };
}

function residualChart(p, x, xLabel, logX) {
  const series = pointSeries({ ...p, points: p.points.filter((point) => point.residual !== null) }, x, "residual");
  const limits = p.standardised ? [-2, 2].map((limit) => ({ ...guide(series, () => limit, { dash: [4, 4] }), yReach: 1 })) : [];
  return { series: [guide(series, () => 0), ...limits, ...series], xLabel, logX, yLabel: p.standardised ? "standardised residual" : "residual" };
}

/** The residuals go against the input, and if they are enough to show a pattern, also against the fitted value. With no input, against that and the row. */
function responseCharts(p, logX, log) {
  const points = pointSeries(p, "x", "y"), xLabel = p.input ?? "predicted";
  const series = p.input ? curveSeries(p, log ? 0.2 : 1, log ? 0.2 : 0.5, points) : [guide(points, (x) => x), ...points];
  const residuals = [residualChart(p, "x", xLabel, logX)];
  if (p.input && p.points.length >= 20) residuals.push(residualChart(p, "fitted", "fitted " + p.name, log));
  if (!p.input && p.points[0].row) residuals.push(residualChart(p, "row", "row", false));
  return [
    { series, xLabel, logX, yLabel: p.name, log, height: residuals.length > 1 ? 380 : 300 },
    ...residuals.map((chart) => ({ ...chart, height: residuals.length > 1 ? 190 : 300 })),
  ];
}

const smallChart = (p, series, logX, log) => ({ series, xLabel: p.input, logX, yLabel: p.name, log, height: 200 });

/** The cards of a picture. Each has its plots, and makes their charts for a choice of axes. */
function cardsOf({ picture, tradeoff }) {
  const { responses = [], states, columns } = picture ?? {};
  const ofResponse = (p, i) => ({
    id: `response-${i}`, plots: [p], isResponse: true, charts: responseCharts,
    title: (p.input ? "Data and fitted curve" : "Actual against predicted") + (responses.length > 1 ? `: ${p.name}` : ""),
  });
  return [
    ...responses.map(ofResponse),
    states && {
      id: "states", plots: states, title: tradeoff ? "Trajectories at the suggested compromise" : "Trajectories",
      charts: (p, logX, log) => [smallChart(p, curveSeries(p, undefined, log ? 0.2 : 1), logX, log)],
    },
    columns && {
      id: "columns", plots: columns, title: "Data", note: "The model is in OpenCL C, so Skerry cannot see what it predicts. These are the columns that it was given.",
      charts: (p, logX, log) => [smallChart(p, pointSeries(p, "x", "y"), logX, log)],
    },
  ].filter(Boolean);
}

/** An entry of a key: small shapes in a colour, and what they mean. */
function keyEntry(text, tint, ...shapes) {
  const sample = shape("svg", { viewBox: "0 0 22 12", "aria-hidden": true }, ...shapes.filter(Boolean));
  sample.style.color = `var(--${tint})`;
  return element("span", {}, sample, text);
}

function keyOfPlot(p, hasBeyond) {
  const mark = (isSquare, more) => (isSquare ? shape("rect", { x: 8.5, y: 3.5, width: 5, height: 5 }) : shape("circle", { cx: 11, cy: 6, r: 2.7, ...more }));
  const stroke = (isDashed) => shape("path", { d: "M0 6H22", "stroke-width": 1.5, "stroke-dasharray": isDashed ? "6 2" : "none" });
  const shade = (kind) => shape("rect", { width: 22, height: 12, stroke: "none", opacity: bandShades[kind] + (kind === "confidence" ? bandShades.prediction : 0) });
  const ofGroup = (group) => {
    const look = lookOf(p, group);
    return keyEntry(look.name, look.marks, p.points && mark(look.isSquare), p.curves?.some((c) => groupOf(c) === group) && stroke(look.isSquare));
  };
  const isHeldOut = p.apart === "held out", plain = p.apart ? [
    keyEntry(isHeldOut ? "training" : "observed", "accent", mark()), p.curves && keyEntry("model", "second", stroke()),
  ] : [];
  return [
    ...(p.labels ? [element("span", {}, `${p.by}:`), ...groupsIn(p).map(ofGroup)] : plain),
    p.points?.some((point) => point.is_apart) && keyEntry(isHeldOut ? p.apart : "weight 0, not fitted", isHeldOut ? "second" : p.labels ? "ink" : "accent", mark(false, { r: 3, fill: "none" })),
    hasBeyond && keyEntry("off the scale", p.labels ? "ink" : "accent", shape("path", { d: "M11 2l4 8h-8z", fill: "none" })),
    !p.input && keyEntry("a perfect prediction", "faint", stroke()),
    ...bandsIn(p).toReversed().map((kind) => keyEntry(`95% ${kind} band`, p.labels ? "faint" : "second", shade(kind))),
  ].filter(Boolean);
}

/** Says what the reader's choices leave unseen. */
function remarksOn(p, logX, log) {
  const unplaced = (p.points ?? []).filter((point) => point.residual !== null && ((log && point.y <= 0) || (logX && point.x !== null && point.x <= 0))).length;
  return [
    unplaced > 0 && `A logarithmic axis has no place for 0 or less, so ${unplaced} of these rows of ${p.name} ${unplaced > 1 ? "stand" : "stands"} apart at its start.`,
    p.curves?.length > mostBanded && p.curves.some((c) => c.confidence) && "The bands of so many curves would hide each other; on a screen, choose one label to see its own.",
  ].filter(Boolean);
}

/** The card's section, which is made once and keeps the reader's choices. */
function sectionOf({ id, isResponse }) {
  if (!$(`${id}-section`)) {
    const section = Object.assign($("picture-card").content.firstElementChild.cloneNode(true), { id: `${id}-section` });
    section.querySelector("h2").id = `${id}-title`;
    section.querySelector(".panels").classList.toggle("response", Boolean(isResponse));
    section.onchange = ({ target }) => (target.dataset.isChosen = true);
    $("pictures").append(section);
  }
  return $(`${id}-section`);
}

/** Whether an axis is logarithmic: as the data suggests, until the reader chooses. */
function isLogarithmic(control, suggested) {
  const box = control.querySelector("input");
  if (!box.dataset.isChosen) box.checked = Boolean(suggested);
  return box.checked;
}

/** Offers a plot's labels, and returns what keeps only the chosen one of any plot. Paper has all. */
function focusOn(control, p) {
  const select = control.querySelector("select"), chosen = select.value, labels = p.labels ?? [];
  control.hidden = labels.length < 2;
  update(select, element("option", { value: "" }, "all labels"), ...groupsIn(p).filter((group) => group < labels.length).map((group) => element("option", { value: labels[group] }, labels[group])));
  select.selectedIndex = Math.max(0, [...select.options].findIndex((option) => option.value === chosen));
  const showsAll = select.selectedIndex === 0 || document.documentElement.classList.contains("printing");
  const isKept = (item) => showsAll || labels[groupOf(item)] === chosen;
  return (other) => ({ ...other, points: other.points?.filter(isKept), curves: other.curves?.filter(isKept) });
}

function drawPictureCard(card) {
  const section = sectionOf(card), part = (selector) => section.querySelector(selector), panels = part(".panels");
  const plots = card.plots.map(focusOn(part(".focus"), card.plots[0])), [first] = plots;
  update(part("h2"), card.title);
  part(".log-x").hidden = !first.input;
  const log = isLogarithmic(part(".log-y"), first.log_y), logX = first.input ? isLogarithmic(part(".log-x"), first.log_x) : log;
  update(part(".log-y span"), first.input ? "log y" : "log axes");
  const made = plots.flatMap((p) => card.charts(p, logX, log));
  while (panels.children.length > made.length) panels.lastChild.remove();
  while (panels.children.length < made.length) panels.append(element("div", { id: `${card.id}-chart-${panels.children.length}`, className: "chart", role: "img" }));
  const placed = made.flatMap((chart, i) => {
    panels.children[i].ariaLabel = `${chart.yLabel} against ${chart.xLabel}`;
    return plot(panels.children[i].id, { ...chart, legend: false }).filter((_, k) => chart.series[k].xReach);
  });
  update(part(".key"), ...keyOfPlot(first, placed.some(({ x, y }) => [...x, ...y].some((at) => at < 0 || at > 1))));
  update(part(".left"), [...new Set([card.note ?? [], ...plots.map((p) => [...(p.notes ?? []), ...remarksOn(p, logX, log)])].flat())].join(" "));
}

function drawPicture(view) {
  const cards = cardsOf(view);
  [...$("pictures").children].filter((section) => !cards.some(({ id }) => section.id === `${id}-section`)).forEach((section) => section.remove());
  cards.forEach(drawPictureCard);
}
