// Scales, their ticks and the room for text; and parts of the charts that are drawn as SVG.
/* global shape, digits */
/* exported chartFont, widthOf, shortened, decades, ticksOf, scaleOf, ticksAlong, uncrowded, label, rule */

const chartFont = "12px system-ui, sans-serif";
const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: chartFont });
const widthOf = (text) => Math.ceil(ruler.measureText(text).width);

function shortened(text, width) {
  if (widthOf(text) <= width) return text;
  const kept = Array.from(text).slice(0, Math.max(1, width / 2));
  while (kept.length > 1 && widthOf(kept.join("") + "…") > width) kept.pop();
  return kept.join("") + "…";
}

const decades = (from, to) => Array.from({ length: to - from + 1 }, (_, i) => [1, 2, 5].map((k) => Number(`${k}e${from + i}`))).flat();

/** Round numbers within a scale, about so many. They are multiples of one of some steps, if those are given. */
function ticksOf({ low, high, log }, count, steps) {
  if (!(high > low)) return [low];
  const [from, to] = log ? [Math.log10(low), Math.log10(high)] : [low, high];
  const rough = to / count - from / count, unit = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(log ? 1 : 0, steps?.find((s) => s >= rough) ?? unit * [1, 2, 5, 10].find((k) => k * unit >= rough)), first = Math.ceil(from / step - 1e-3);
  const ticks = Array.from({ length: count + 1 }, (_, i) => (first + i) * step).filter((x) => x <= to + step / 1000);
  return log ? ticks.map((x) => 10 ** x) : ticks;
}

/** The ends of some sets of numbers. A set with a reach only widens the range of the others, by at most so many times that. */
function endsOf(sets, resolution) {
  const within = (values, least, most) => values.filter((v) => v >= least && v <= most);
  const span = (values) => values.reduce(([low, high], v) => [Math.min(low, v), Math.max(high, v)], [Infinity, -Infinity]);
  let [low, high] = span(sets.flatMap((set) => (set.reach === undefined ? set.values : [])));
  if (low > high) [low, high] = span(sets.flatMap((set) => set.values));
  if (low > high) return [0, 0.5];
  const size = Math.max(-low, high), room = high - low > resolution * size ? 0 : size / 10 || 0.5; // Rounding noise is to look flat.
  [low, high] = [low - room, high + room];
  return span([low, high, ...sets.flatMap(({ values, reach = 0 }) => within(values, low - reach * (high - low), high + reach * (high - low)))]);
}

/**
 * A scale for some sets, each {values, reach}, which gives a number its place from 0 to 1.
 * If it is logarithmic, the numbers that are not above 0 have a place of their own, before the rest, and no positive one goes past it.
 */
function scaleOf(sets, { log: wantsLogarithm, margin, resolution }) {
  const leading = sets.flatMap((set) => (set.reach === undefined ? set.values : [])).filter(Number.isFinite);
  const log = Boolean(wantsLogarithm) && leading.some((v) => v > 0), unplaced = log ? leading.filter((v) => v <= 0) : [];
  const even = log ? Math.log10 : (v) => v / 2; // No difference then overflows.
  const uneven = (v) => Math.min(Math.max(log ? 10 ** v : 2 * v, log ? Number.MIN_VALUE : -Number.MAX_VALUE), Number.MAX_VALUE);
  const [low, high] = endsOf(sets.map(({ values, reach }) => ({ values: values.filter(Number.isFinite).map(even).filter(Number.isFinite), reach })), resolution);
  const gap = unplaced.length > 0 ? 0.12 : 0, start = margin + gap, length = 1 - margin - start, beyond = ((high - low) * margin) / length;
  const isBelow = unplaced.some((v) => v < 0), placeApart = (v) => (gap && (v === 0 || isBelow) ? margin : -9);
  return {
    log, low: uneven(low - (gap ? beyond / 3 : beyond)), high: uneven(high + beyond),
    zero: gap ? { at: margin, isBelow } : null,
    place: (v) => (log && v <= 0 ? placeApart(v) : Math.min(Math.max(start + length * ((even(v) - low) / (high - low)), gap ? margin : -9), 10)),
  };
}

/** The ticks of a logarithmic scale: powers of ten, or 1, 2 and 5 times them, or over less than a decade those of an even scale. */
function logTicksOf(scale, count) {
  const [from, to] = [scale.low, scale.high].map((v) => Math.floor(Math.log10(v))), powers = ticksOf(scale, count);
  const finer = to - from < count ? decades(from, to).filter((v) => v >= scale.low && v <= scale.high) : [];
  if (finer.length >= 3 && (finer.length <= count + 1 || powers.length < 2)) return finer;
  return powers.length >= 2 || to - from > 2 ? powers : ticksOf({ ...scale, log: false }, count).filter((v) => v > 0);
}

/** Leaves out each tick, {at, text}, whose text would touch that of the one before it, along an axis of some length. */
function uncrowded(ticks, length, sizeOf) {
  return ticks.reduce((kept, tick) => {
    const last = kept.at(-1);
    return last && (tick.at - last.at) * length < (sizeOf(last.text) + sizeOf(tick.text)) / 2 + 8 ? kept : [...kept, tick];
  }, []);
}

/** As many ticks of a scale as have room, each {at, text}. */
function ticksAlong(scale, length, { sizeOf, format, steps }) {
  const zero = scale.zero ? [{ at: scale.zero.at, text: scale.zero.isBelow ? "≤ 0" : "0" }] : [];
  const ticksFor = (count) => {
    const values = scale.log ? logTicksOf(scale, count) : ticksOf(scale, count, steps), step = Math.abs(values[1] - values[0]);
    const text = format ?? ((v) => digits(v, Math.min(15, Math.max(3, scale.log && step >= values[0] / 2 ? 0 : Math.ceil(Math.log10(Math.abs(v) / step || 1)) + 2))));
    return values.map((v) => ({ at: scale.place(v), text: text(v) })).filter(({ at }) => at >= 0 && at <= 1);
  };
  const isCrowded = (ticks) => uncrowded(ticks, length, (text) => sizeOf(text) + 8).length < ticks.length;
  let count = Math.min(10, Math.max(5, Math.floor(length / 30)));
  while (count > 2 && isCrowded(ticksFor(count)) && ticksFor(count - 1).length > 1) count--; // One tick gives no scale.
  return uncrowded([...zero, ...ticksFor(count)], length, sizeOf);
}

const label = (x, y, anchor, text, more) => shape("text", { x, y, "text-anchor": anchor, ...more }, text);
const rule = (x1, y1, x2, y2) => shape("line", { x1, y1, x2, y2 });
