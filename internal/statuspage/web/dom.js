// Text into the page. Nothing from a run is ever parsed as HTML.
/* exported $, element, shape, tinted, update, fill */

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

/** An item of a list is known by its key or else its text, since others may come before it. Any other node is known by its place. */
const keyOf = (node) => node.key ?? (["TR", "LI", "ARTICLE"].includes(node.nodeName) ? node.textContent : null);

/**
 * Gives a node these children, which are new nodes or strings, by changing only what differs. So the reader's selection,
 * focus, scrolling and open details survive. An old node may stand in for a new one, and of its handlers takes only onclick.
 */
function update(parent, ...children) {
  const nodes = children.filter((child) => child !== "").map((child) => (typeof child === "string" ? document.createTextNode(child) : child));
  const byKey = new Map([...parent.childNodes].map((node) => [keyOf(node), node]));
  byKey.delete(null);
  const matches = nodes.map((node) => {
    const key = keyOf(node), match = byKey.get(key);
    byKey.delete(key);
    return match;
  });
  const matched = new Set(matches);
  let next = parent.firstChild;
  const dropNext = () => {
    const dropped = next;
    next = next.nextSibling;
    dropped.remove();
  };
  nodes.forEach((node, i) => {
    while (matches[i] && !matched.has(next)) dropNext();
    const standIn = matches[i] ?? (next?.nodeName === node.nodeName && !matched.has(next) ? next : null);
    if (standIn) copyOnto(standIn, node);
    if (standIn && standIn === next) next = next.nextSibling;
    else parent.insertBefore(standIn ?? node, next);
  });
  while (next) dropNext();
}

function copyOnto(old, node) {
  if (old.nodeName === "#text") {
    if (old.data !== node.data) old.data = node.data;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...node.getAttributeNames()])) {
    const value = node.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else if (name === "style") old.style.cssText = value; // The page's policy forbids setting the attribute.
    else old.setAttribute(name, value);
  }
  [old.key, old.onclick] = [node.key, node.onclick];
  update(old, ...node.childNodes);
}

/** Gives a table these rows. A cell is a node or a string. Rows that both change and move need keys. */
function fill(table, header, rows, keys) {
  const row = (tag, cells, key) => element("tr", { key }, ...cells.map((cell) => element(tag, {}, cell)));
  const parts = [element("thead", {}, ...(header ? [row("th", header)] : [])), element("tbody", {}, ...rows.map((cells, i) => row("td", cells, keys?.[i])))];
  update(table, ...(rows.length > 0 ? parts : []));
}
