// Charts that uPlot draws.
/* global uPlot, $, digits */
/* exported plot, line, dots, steps, decades, wantsLog */

const charts = new Map();
const colour = (name) => () => getComputedStyle(document.documentElement).getPropertyValue("--" + name);
const line = (label, stroke, more) => ({ label, stroke: colour(stroke), width: 2, points: { show: false }, ...more });
const dots = (label, stroke) => ({ label, stroke: colour(stroke), paths: () => null, points: { show: true, size: 5, fill: colour(stroke) } });
const steps = uPlot.paths.stepped({ align: 1 });
const decades = (from, to) => Array.from({ length: to - from + 1 }, (_, i) => [1, 2, 5].map((k) => Number(`${k}e${from + i}`))).flat();

/** A log scale helps where positive values span decades. Beside those, an exact 0 is drawn at the bottom. */
function wantsLog(values) {
  const positive = values.filter((y) => y > 0);
  return positive.length > 1 && !values.some((y) => y < 0) && Math.max(...positive) > 100 * Math.min(...positive);
}

/** uPlot finds no ticks for very small or large numbers, so they are drawn in units of a power of ten. */
function unitOf(columns) {
  const largest = Math.max(...columns.map((column) => column.reduce((most, v) => Math.max(most, Math.abs(v ?? 0)), 0)));
  return largest === 0 || (largest > 1e-3 && largest < 1e6) ? 1 : 10 ** Math.max(-300, Math.floor(Math.log10(largest)));
}

/** Room round the data, and enough of it that rounding noise looks flat. */
function padded(_, min, max) {
  if (min === null) return [0, 1];
  const size = Math.max(Math.abs(min), Math.abs(max)), room = max - min > 1e-9 * size ? (max - min) / 15 : size / 10 || 1;
  return [min - room, max + room];
}

/** Draws series, each {style, x, y} with x rising. A chart is made anew only when its form changes. */
function plot(id, { series, xLabel = "", xFormat, xSteps, logX = false, yLabel = "", log = false, height = 240 }) {
  const box = $(id), width = Math.max(200, box.clientWidth);
  let data = uPlot.join(series.map((s) => [s.x, s.y]));
  if (log) { // uPlot's own log scale cannot span hundreds of decades.
    const least = Math.min(...series.map((s) => Math.min(...s.y.filter((y) => y > 0))));
    data = data.map((ys, i) => (i === 0 ? ys : Array.from(ys, (y) => (y === undefined || y === null ? y : Math.log10(y || least / 10)))));
  }
  if (logX) {
    const least = data[0].find((x) => x > 0);
    data = [Array.from(data[0], (x) => Math.log10(x || least / 2)), ...data.slice(1)];
  }
  const xUnit = xFormat ? 1 : unitOf(data.slice(0, 1)), yUnit = log ? 1 : unitOf(data.slice(1));
  data = data.map((column, i) => column.map((v) => v && v / (i === 0 ? xUnit : yUnit)));
  const form = JSON.stringify([series.map((s) => s.style.label), xLabel, String(xSteps), logX, xUnit, yUnit, yLabel, log, width]);
  if (charts.get(id)?.form === form) {
    charts.get(id).chart.setData(data);
    return;
  }
  const tick = (step) => (x) => digits(x, Math.min(15, Math.max(3, Math.ceil(Math.log10(Math.abs(x) / step || 1)) + 2)));
  const yFormat = (y, count) => digits(log ? 10 ** y : y * yUnit, count);
  const axis = (label) => ({
    label: label || undefined, labelSize: 18, labelFont: "12px system-ui", stroke: colour("faint"),
    grid: { stroke: colour("line"), width: 1 }, ticks: { show: false },
  });
  const options = {
    width, height, padding: [10, 20, 0, 0], legend: { show: series.length <= 3 }, cursor: { drag: { x: false } }, scales: { x: { time: false }, y: { range: padded } },
    series: [
      { label: xLabel || "at", value: (_, x) => (x === null ? "–" : (xFormat ?? digits)(logX ? 10 ** x : x * xUnit)) },
      ...series.map((s) => ({ ...s.style, spanGaps: true, value: (_, y) => (y === null || y === undefined ? "–" : yFormat(y, 6)) })),
    ],
    axes: [
      {
        ...axis(xLabel), size: 28, space: logX ? 50 : 70, ...(xSteps && { incrs: xSteps }), ...(logX && { incrs: [1, 2, 3, 6] }),
        values: (_, xs, _i, _space, step) => xs.map((x) => (xFormat ?? tick(step * xUnit))(logX ? 10 ** x : x * xUnit)),
      },
      {
        ...axis(yLabel), ...(log && { incrs: [0.5, 1, 2, 5, 10, 20, 50, 100, 200] }),
        size: (_, texts) => 16 + 7 * Math.max(3, ...(texts ?? []).map((text) => text.length)),
        values: (_, ys, _i, _space, step) => ys.map((y) => (log ? yFormat(y, 1) : tick(step * yUnit)(y * yUnit))),
      },
    ],
  };
  charts.get(id)?.chart.destroy();
  charts.set(id, { form, chart: new uPlot(options, data, box) });
}
