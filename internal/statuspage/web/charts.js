/* global uPlot, $, element, digits, brief, duration, evolves */
/* exported drawCharts, wantsLog */

const charts = new Map();
const colour = (name) => () => getComputedStyle(document.documentElement).getPropertyValue("--" + name);
const line = (label, stroke, more) => ({ label, stroke: colour(stroke), width: 2, points: { show: false }, ...more });
const dots = (label, stroke) => ({ label, stroke: colour(stroke), paths: () => null, points: { show: true, size: 5, fill: colour(stroke) } });
const steps = uPlot.paths.stepped({ align: 1 });
const decades = (from, to) => Array.from({ length: to - from + 1 }, (_, i) => [1, 2, 5].map((k) => Number(`${k}e${from + i}`))).flat();
const timeAxis = {
  xFormat: duration,
  xSteps: [...decades(-4, 0), 10, 20, 30, ...[1, 2, 5, 10, 20, 30].map((m) => 60 * m), ...[1, 2, 6, 12].map((h) => 3600 * h), ...decades(0, 2).map((d) => 86400 * d)],
};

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

/** Offers a fit's responses, and returns the picture of the chosen one. */
function chosenPicture(first) {
  const all = first ? [first, ...(first.others ?? [])] : [], select = $("response");
  $("response-control").hidden = all.length < 2;
  if (select.length !== all.length) select.replaceChildren(...all.map((p) => element("option", {}, p.response)));
  return all[select.selectedIndex];
}

function drawPicture(p) {
  $("picture-card").hidden = $("residuals-card").hidden = !p;
  if (!p) return;
  const x = p.x ?? p.fitted, xLabel = p.input ?? "predicted";
  // Points that share an x are nudged apart, since a chart has one row for each x.
  // A log axis has a zero a little to the left of the curve.
  const order = x.map((_, i) => i).sort((a, b) => x[a] - x[b]), tieBreak = 1e-9 * (x[order.at(-1)] - x[order[0]] || 1), logX = Boolean(p.log_x);
  const xs = order.map((i, k) => (logX ? (x[i] || p.curve.x[0] / 2) * (1 + 1e-9 * k) : x[i] + k * tieBreak)), ends = [xs[0], xs.at(-1)];
  const model = p.curve ? { style: line("model", "second", { width: 1.5, pxAlign: 0 }), x: p.curve.x, y: p.curve.y } : { style: line("perfect", "second", { width: 1 }), x: ends, y: ends };
  $("picture-title").textContent = p.input ? "Data and fitted curve" : "Actual against predicted";
  plot("picture", { series: [{ style: dots("observed", "accent"), x: xs, y: order.map((i) => p.observed[i]) }, model], xLabel, logX, yLabel: p.response });
  plot("residuals", {
    series: [{ style: dots("residual", "accent"), x: xs, y: order.map((i) => p.observed[i] - p.fitted[i]) }, { style: line("zero", "second", { width: 1 }), x: ends, y: [0, 0] }],
    xLabel, logX,
  });
}

function drawFront(view) {
  const final = view.result.discovery?.front;
  const of = (style, entries, error) => {
    const kept = entries.filter((e) => typeof error(e) === "number");
    return { style, x: kept.map((e) => e.size), y: kept.map(error) };
  };
  const marked = (label, stroke) => line(label, stroke, { paths: steps, points: { show: true, size: 6 } });
  const series = final
    ? [of(marked("training", "accent"), final, (e) => e.training.error), of(marked("held out", "second"), final, (e) => e.holdout?.error)]
    : [of(marked("relative error", "accent"), view.front ?? [], (e) => e.error)];
  $("front-card").hidden = series[0].x.length === 0;
  if (series[0].x.length > 0) plot("front", { series: series.filter((s) => s.x.length > 0), xLabel: "size", xSteps: decades(0, 4), log: wantsLog(series[0].y) });
}

function drawCharts(view) {
  $("convergence-card").hidden = Boolean(view.tradeoff || view.runs);
  if (!$("convergence-card").hidden) drawConvergence(view);
  drawPicture(chosenPicture(view.picture));
  drawFront(view);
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
