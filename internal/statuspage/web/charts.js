// Charts that uPlot draws. It is given each number's place along its axis, from 0 to 1, since its own scales cannot span hundreds of decades.
/* global uPlot, $, element, update, digits, scaleOf, ticksAlong, widthOf, shortened, chartFont */
/* exported plot, line, dots, band, steps, wantsLog */

const charts = new Map();
const colour = (name) => () => getComputedStyle(document.documentElement).getPropertyValue("--" + name);
const line = (label, stroke, more) => ({ label, stroke: colour(stroke), width: 2, points: { show: false }, ...more });
const steps = uPlot.paths.stepped({ align: 1 });
const isNumber = (x) => typeof x === "number";

/** A series of these may have its x in any order. A mark beyond an axis stands at the end of it, as an arrowhead. */
function dots(label, stroke, { isOpen = false, isSquare = false, ...more } = {}) {
  const trace = (path, { x, y }, toCanvas, pixel) => x.forEach((_, i) => {
    if (!isNumber(x[i]) || !isNumber(y[i])) return;
    const inside = (at) => Math.min(Math.max(at, 0), 1), [across, up] = [Math.sign(x[i] - inside(x[i])), Math.sign(y[i] - inside(y[i]))];
    const [a, b] = toCanvas(inside(x[i]), inside(y[i])), r = (isOpen ? 3 : 2) * pixel;
    if (across || up) {
      const [u, v] = up ? [0, -up * 8 * pixel] : [across * 8 * pixel, 0];
      polygon(path, [[a, b], [a - u + v / 2, b - v + u / 2], [a - u - v / 2, b - v - u / 2]]);
    } else if (isSquare) {
      path.rect(a - r, b - r, 2 * r, 2 * r);
    } else {
      path.moveTo(a + r, b);
      path.arc(a, b, r, 0, 2 * Math.PI);
    }
  });
  return line(label, stroke, { width: 1.2, fill: isOpen ? undefined : colour(stroke), trace, ...more });
}

/** A series of this is shaded from its y to its upper. */
function band(label, fill, alpha) {
  const trace = (path, { x, y, upper }, toCanvas) => {
    let stretch = [];
    for (let i = 0; i <= x.length; i++) {
      if (isNumber(y[i]) && isNumber(upper[i])) {
        stretch.push(i);
      } else if (stretch.length > 0) {
        polygon(path, [...stretch.map((k) => toCanvas(x[k], y[k])), ...stretch.toReversed().map((k) => toCanvas(x[k], upper[k]))]);
        stretch = [];
      }
    }
  };
  return line(label, fill, { width: 0, fill: colour(fill), alpha, trace });
}

function polygon(path, corners) {
  corners.forEach((corner, i) => (i === 0 ? path.moveTo(...corner) : path.lineTo(...corner)));
  path.closePath();
}

/** A log scale helps where positive values span decades. */
function wantsLog(values) {
  const positive = values.filter((y) => y > 0);
  return positive.length > 1 && !values.some((y) => y < 0) && Math.max(...positive) > 100 * Math.min(...positive);
}

/** The scales of a chart, their ticks, the room that those need, and the places of its series. */
function layoutOf({ series, xFormat, xSteps, logX, yLabel, log, height }, width) {
  const hasMarks = series.some(({ style }) => style.trace || style.points?.show), placesOf = (scale, values) => values?.map((v) => (isNumber(v) ? scale.place(v) : null));
  const x = scaleOf(series.map((s) => ({ values: s.x, reach: s.xReach })), { log: logX, margin: hasMarks ? 0.03 : 0, resolution: 1e-15 });
  const y = scaleOf(series.map((s) => ({ values: [...s.y, ...(s.upper ?? [])], reach: s.yReach })), { log, margin: 0.06, resolution: 1e-9 });
  const yTicks = ticksAlong(y, height - 50, { sizeOf: () => 14 }), ySize = 14 + Math.max(20, ...yTicks.map((t) => widthOf(t.text)));
  const length = width - ySize - (yLabel ? 18 : 0) - 30, xTicks = ticksAlong(x, length, { sizeOf: widthOf, format: xFormat, steps: xSteps });
  const overhang = (side) => Math.ceil(Math.max(...xTicks.map((t) => widthOf(t.text) / 2 + 2 - Math.abs(side - t.at) * (length - 60))));
  return {
    xTicks, yTicks, left: Math.max(ySize, overhang(0)), right: Math.max(8, overhang(1)),
    placed: series.map((s) => ({ x: placesOf(x, s.x), y: placesOf(y, s.y), upper: placesOf(y, s.upper) })),
  };
}

/** Gives the values of the point that is nearest to the cursor, if one is near. */
function readOut(chart, { given: { series, xFormat = digits, xLabel }, placed, readout, ring }) {
  const { left, top } = chart.cursor, { clientWidth: width, clientHeight: height } = chart.over;
  let nearest = { distance: left >= 0 ? 40 : 0 };
  placed.forEach(({ x, y }, k) => {
    if (!chart.series[k + 1].show || series[k].upper || !series[k].style.label) return;
    x.forEach((_, i) => {
      const [a, b] = [x[i], 1 - y[i]].map((at) => Math.min(Math.max(at, 0), 1));
      const distance = Math.hypot(a * width - left, b * height - top) + (series[k].style.trace ? 0 : 6); // A mark comes before the line through it.
      if (isNumber(x[i]) && isNumber(y[i]) && distance < nearest.distance) nearest = { distance, of: series[k], i, a, b };
    });
  });
  const { of, i, a, b } = nearest;
  readout.hidden = ring.hidden = !of;
  if (!of) return;
  update(readout, `${of.style.label} ${digits(of.y[i], 6)} at ${xLabel} ${xFormat(of.x[i])}`);
  Object.assign(ring.style, { left: `${100 * a}%`, top: `${100 * b}%` });
  readout.classList.toggle("below", b < 0.5);
}

function optionsOf(shown, width) {
  const { series, xLabel, yLabel, height, legend } = shown.given, whole = { time: false, range: () => [0, 1] };
  const axis = (label, room, ticks) => ({
    label: shortened(label, room) || undefined, labelSize: 18, font: chartFont, labelFont: chartFont, stroke: colour("faint"), space: 1,
    grid: { stroke: colour("line"), width: 1 }, ticks: { show: false }, splits: () => shown[ticks].map((t) => t.at), values: () => shown[ticks].map((t) => t.text),
  });
  const traced = (trace) => (chart, k) => {
    const path = new window.Path2D();
    trace(path, shown.placed[k - 1], (x, y) => [chart.valToPos(x, "x", true), chart.valToPos(y, "y", true)], uPlot.pxRatio);
    return { stroke: path, fill: path };
  };
  return {
    width, height, padding: [10, () => shown.right, 0, 0], scales: { x: whole, y: whole }, legend: { show: legend, live: false },
    cursor: { x: false, y: false, drag: { x: false }, points: { show: false } }, hooks: { setCursor: [(chart) => readOut(chart, shown)] },
    series: [{}, ...series.map(({ style }) => ({ spanGaps: true, ...style, ...(style.trace && { paths: traced(style.trace) }) }))],
    axes: [{ ...axis(xLabel, width - 80, "xTicks"), size: 24 }, { ...axis(yLabel, height - 40, "yTicks"), size: () => shown.left }],
  };
}

/**
 * Draws series, each {style, x, y}, and a line's with x rising. One with an xReach or a yReach follows the others: it widens that axis
 * by at most so many times their range. A chart is made anew only when its form changes. The result has the places of each series.
 */
function plot(id, settings) {
  const box = $(id), width = Math.max(200, box.clientWidth), old = charts.get(id);
  const given = { xLabel: "", yLabel: "", height: 240, legend: settings.series.length <= 3, ...settings }, { series } = given;
  const form = JSON.stringify([series.map((s) => s.style), given.xLabel, given.yLabel, given.legend, given.height, width]);
  const isKept = old?.form === form && box.contains(old.chart.root);
  const shown = Object.assign(isKept ? old : { form }, { given }, layoutOf(given, width));
  const data = uPlot.join(shown.placed.map(({ x, y }, k) => (series[k].style.trace ? [[0], [0]] : [x, y])));
  if (isKept) {
    shown.chart.setData(data);
    shown.chart.redraw(true, true);
    return shown.placed;
  }
  old?.chart.destroy();
  Object.assign(shown, { readout: element("div", { className: "readout", hidden: true }), ring: element("div", { className: "ring", hidden: true }) });
  shown.chart = new uPlot(optionsOf(shown, width), data, box);
  shown.chart.over.append(shown.ring, shown.readout);
  charts.set(id, shown);
  return shown.placed;
}
