// A discovery's model, and its front of size against error.
/* global $, tinted, fill, plot, line, steps, decades, wantsLog */
/* exported drawDiscovery */

function drawModel({ result: r, discovery }) {
  const { model, classes } = discovery ?? {};
  $("model-card").hidden = !model;
  $("model-title").textContent = r.state === "finished" ? "Answer" : "Best so far";
  if ($("model").textContent !== (model ?? "")) $("model").textContent = model ?? ""; // A selection survives.
  const confusion = r.discovery?.confusion ?? [];
  fill($("confusion"), ["is \\ given", ...(classes ?? [])], confusion.map((counts, i) => [
    classes[i], ...counts.map((n, k) => tinted(String(n), i === k ? "good" : n > 0 ? "bad" : "left")),
  ]));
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
    : [of(marked("relative error", "accent"), view.discovery?.front ?? [], (e) => e.error)];
  $("front-card").hidden = series[0].x.length === 0;
  if (series[0].x.length > 0) plot("front", { series: series.filter((s) => s.x.length > 0), xLabel: "size", xSteps: decades(0, 4), log: wantsLog(series[0].y) });
}

function drawDiscovery(view) {
  drawModel(view);
  drawFront(view);
}
