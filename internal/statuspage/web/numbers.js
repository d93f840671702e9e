// Numbers as text.
/* exported digits, apart, brief, duration */

function digits(x, count = 7) {
  if (x === null || x === undefined) return "–";
  const rounded = Number(x.toPrecision(count));
  const isPlain = rounded === 0 || (Math.abs(rounded) >= 1e-3 && Math.abs(rounded) < 1e7) || (count > 9 && Math.abs(rounded) >= 1 && Math.abs(rounded) < 1e15);
  return isPlain ? String(rounded) : rounded.toExponential();
}

/** As digits, with as many more as keep x from looking as if it were on a limit. */
function apart(x, count, ...limits) {
  const reaches = (shown) => limits.some((limit) => Math.min(x, shown) <= limit && limit <= Math.max(x, shown));
  while (count < 17 && reaches(Number(x.toPrecision(count)))) count++;
  return digits(x, count);
}

const brief = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;

function duration(seconds) {
  if (seconds === null || seconds === undefined) return "–";
  const [length, unit] = [[86400, "d"], [3600, "h"], [60, "min"]].find(([length]) => seconds >= 2 * length) ?? [1, "s"];
  return seconds > 0 && seconds < 0.1 ? `${digits(1000 * seconds, 2)} ms` : `${digits(seconds / length, seconds < 1 ? 2 : 3)} ${unit}`;
}
