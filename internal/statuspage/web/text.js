// Numbers as text, and text into the page. Nothing from a run is ever parsed as HTML.
/* exported $, element, fill, digits, brief, duration */

const $ = (id) => document.getElementById(id);

/** Children are nodes or strings. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Replaces a table's rows. A cell is a node or a string. */
function fill(table, header, rows) {
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  table.replaceChildren();
  if (rows.length > 0) {
    table.append(element("thead", {}, ...(header ? [row("th", header)] : [])), element("tbody", {}, ...rows.map((cells) => row("td", cells))));
  }
}

function digits(x, count = 7) {
  if (x === null || x === undefined) return "–";
  const rounded = Number(x.toPrecision(count));
  const isPlain = rounded === 0 || (Math.abs(rounded) >= 1e-3 && Math.abs(rounded) < 1e7) || (Number.isInteger(x) && count > 9);
  return isPlain ? String(rounded) : rounded.toExponential();
}

const brief = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;

function duration(seconds) {
  if (seconds === null || seconds === undefined) return "–";
  const [length, unit] = [[86400, "d"], [3600, "h"], [60, "min"]].find(([length]) => seconds >= 2 * length) ?? [1, "s"];
  return seconds > 0 && seconds < 0.1 ? `${digits(1000 * seconds, 2)} ms` : `${digits(seconds / length, seconds < 1 ? 2 : 3)} ${unit}`;
}
