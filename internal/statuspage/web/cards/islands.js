// The islands, who sends migrants to whom, and the log.
/* global $, update, element, shape, tinted, fill, digits, brief, duration */
/* exported drawIslands, evolves, islandColour, swatch */

/** Whether the run has generations, and so diversity and migrants. One that only models its trials has none, and nor do the runs of each together. */
const evolves = (view) => !view.runs && (!view.trials || view.result.islands.some((i) => i.generations > 0));

const trouble = (island) => ["failed", "lost", "starting"].indexOf(island.state) >>> 0; // Any other state comes last.

/** An island has one colour in the convergence, the table and the map. */
const islandColour = (slot) => `series-${slot % 8}`;

function swatch(slot) {
  const made = element("i", { className: "swatch" });
  made.style.background = `var(--${islandColour(slot)})`;
  return made;
}

/** Each is a heading and a cell. A count that is 0 for all is left out, as is what matters only while the run goes on. */
function islandColumns(view, all) {
  const count = (heading, name = heading) => all.some((i) => i[name] > 0) && [heading, (i) => brief(i[name] ?? 0)];
  const isLive = !view.last, hasGenerations = evolves(view);
  return [
    ["slot", (i) => element("span", {}, swatch(i.slot), String(i.slot))],
    (isLive || all.some((i) => i.state !== "finished")) && ["state", (i) => tinted(i.state, i.state)],
    ["device", (i) => element("span", { className: "device", title: i.device }, i.device)], isLive && ["heard", (i) => ago(i.heard)],
    ...(view.trials ? [count("workers"), count("trials", "evaluations"), count("failed", "failures")] : [count("evaluations")]),
    hasGenerations && count("generation", "generations"),
    isLive && hasGenerations && ["rate", (i) => (i.compiling ? "compiling" : i.state === "running" ? `${brief(i.rate)}/s` : "–")],
    all.some((i) => i.objective !== null) && ["best", (i) => digits(i.objective)],
    count("sent"), count("received"), count("dropped"), isLive && all.some((i) => i.saved !== undefined) && ["checkpoint", (i) => ago(i.saved)],
  ].filter(Boolean);
}

function drawIslands(view) {
  const all = view.result.islands.map((i, k) => ({ ...view.islands[k], ...i })), columns = islandColumns(view, all);
  const counts = [...Map.groupBy(all, (i) => i.state)].map(([state, alike]) => `${alike.length} ${state}`);
  $("islands-card").hidden = view.last && all.length === 0;
  $("islands-card").classList.toggle("untroubled", all.every((i) => trouble(i) >= 2));
  update($("island-count"), counts.join(", ") || "none has joined yet");
  update($("devices"), [...new Set(all.map((i) => i.device).filter(Boolean))].join("; "));
  const listed = all.toSorted((a, b) => trouble(a) - trouble(b) || a.slot - b.slot).slice(0, 1000);
  fill($("islands"), columns.map(([heading]) => heading), listed.map((i) => columns.map(([, cell]) => cell(i))), listed.map((i) => i.slot));
  const hasMap = !view.last && all.some((i) => i.sends_to?.length > 0);
  $("grid").className = hasMap ? "islands" : "";
  $("map").toggleAttribute("hidden", !hasMap);
  if (hasMap) drawMap(all);
  drawLog(view);
}

/** Once the run has ended, the log is of use only if something went wrong. */
function drawLog({ events, last }) {
  const shown = (events ?? []).filter((e) => !last || ["lost", "failed", "restored"].includes(e.kind));
  $("log-card").hidden = shown.length === 0;
  fill($("events"), null, shown.toReversed().map((e) => [tinted(new Date(e.at).toLocaleTimeString(), "left"), tinted(e.text, e.kind)]));
}

const ago = (seconds) => (seconds === undefined ? "–" : seconds < 1 ? "now" : `${duration(Math.round(seconds))} ago`);

/** Islands round a ring, hollow unless they take part. A link bends to the left of its way, and ends in a head. */
function drawMap(all) {
  const radius = Math.max(1.5, Math.min(12, 250 / all.length)), few = all.length <= 24;
  const places = new Map(all.map((i, k) => [i.slot, [-100 * Math.cos((2 * Math.PI * k) / all.length), -100 * Math.sin((2 * Math.PI * k) / all.length)]]));
  const linked = new Set(all.filter((i) => ["running", "finished"].includes(i.state)).map((i) => i.slot));
  const links = all.flatMap((i) => (i.sends_to ?? []).filter((to) => linked.has(i.slot) && linked.has(to)).slice(few ? 0 : -1).map((to) => {
    const [x0, y0] = places.get(i.slot), [x1, y1] = places.get(to), cx = (x0 + x1) / 3 + (y1 - y0) / 5, cy = (y0 + y1) / 3 - (x1 - x0) / 5;
    const way = Math.atan2(y1 - cy, x1 - cx), back = (length, turn) => `${x1 - length * Math.cos(way + turn)} ${y1 - length * Math.sin(way + turn)}`;
    const head = few ? `M${back(radius + 8, 0.2)}L${back(radius, 0)}L${back(radius + 8, -0.2)}` : "";
    return shape("path", { d: `M${x0} ${y0}Q${cx} ${cy} ${back(radius, 0)}${head}`, opacity: few ? 0.8 : 0.25, "stroke-width": few ? 1.2 : 0.5 });
  }));
  $("map").setAttribute("viewBox", all.length > 2 ? "-120 -120 240 240" : "-120 -40 240 80");
  update($("map"), ...links, ...all.map((i) => {
    const [x, y] = places.get(i.slot), r = trouble(i) < 2 ? Math.max(radius, 4) : radius;
    const look = linked.has(i.slot) ? { color: `var(--${islandColour(i.slot)})` } : { class: `hollow ${i.state}` };
    return shape("g", look, shape("title", {}, `island ${i.slot}: ${i.state}`), shape("circle", { cx: x, cy: y, r }), few ? shape("text", { x, y }, String(i.slot)) : "");
  }));
}
