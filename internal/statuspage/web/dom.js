// Text into the page. Nothing from a run is ever parsed as HTML.
/* exported $, element, shape, tinted, fill */

const $ = (id) => document.getElementById(id);

/** Children are nodes or strings. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** An element of SVG. */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
  made.append(...children);
  return made;
}

const tinted = (text, className) => element("span", { className }, text);

/** Replaces a table's rows. A cell is a node or a string. */
function fill(table, header, rows) {
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  table.replaceChildren();
  if (rows.length > 0) {
    table.append(element("thead", {}, ...(header ? [row("th", header)] : [])), element("tbody", {}, ...rows.map((cells) => row("td", cells))));
  }
}
