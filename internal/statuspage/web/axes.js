// Parts of the charts that are drawn as SVG.
/* global shape */
/* exported ticksOf, label, rule, shortened */

/** Round numbers within a scale, about so many. */
function ticksOf({ low, high, log }, count) {
  if (!(high > low)) return [low];
  const [from, to] = log ? [Math.log10(low), Math.log10(high)] : [low, high];
  const rough = to / count - from / count, unit = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(log ? 1 : 0, unit * [1, 2, 5, 10].find((k) => k * unit >= rough)), first = Math.ceil(from / step - 1e-3);
  const ticks = Array.from({ length: count + 1 }, (_, i) => (first + i) * step).filter((x) => x <= to + step / 1000);
  return log ? ticks.map((x) => 10 ** x) : ticks;
}

const label = (x, y, anchor, text, more) => shape("text", { x, y, "text-anchor": anchor, ...more }, text);
const rule = (x1, y1, x2, y2) => shape("line", { x1, y1, x2, y2 });
const shortened = (text, width) => (7 * text.length > width ? text.slice(0, Math.max(1, width / 7 - 1)) + "…" : text);
