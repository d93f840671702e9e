// The islands, who sends migrants to whom, and the log.
/* global $, update, element, shape, tinted, fill, digits, brief, duration */
/* exported drawIslands, evolves */

/** Whether the run has generations, and so diversity and migrants. One that only models its trials has none, and nor do the runs of each together. */
const evolves = (view) => !view.runs && (!view.trials || view.result.islands.some((i) => i.generations > 0));

const trouble = (island) => ["failed", "lost", "starting"].indexOf(island.state) >>> 0; // Any other state comes last.

function drawIslands(view) {
  const all = view.result.islands.map((i, k) => ({ ...view.islands[k], ...i })), counts = new Map();
  all.forEach((i) => counts.set(i.state, 1 + (counts.get(i.state) ?? 0)));
  update($("island-count"), [...counts].map(([state, n]) => `${n} ${state}`).join(", ") || "none has joined yet");
  const hasGenerations = evolves(view), migration = ["sent", "received", "dropped"].map((name) => [name, (i) => brief(i[name])]);
  const columns = [
    ["slot", (i) => String(i.slot)], ["state", (i) => tinted(i.state, i.state)], ["device", (i) => element("span", { title: i.device }, i.device)], ["heard", (i) => ago(i.heard)],
    ...(view.trials ? [["workers", (i) => String(i.workers ?? "–")], ["trials", (i) => brief(i.evaluations)], ["failed", (i) => brief(i.failures ?? 0)]] : []),
    ...(hasGenerations ? [["generation", (i) => brief(i.generations)], ["rate", (i) => (i.compiling ? "compiling" : i.state === "running" ? `${brief(i.rate)}/s` : "–")]] : []),
    view.runs ? ["evaluations", (i) => brief(i.evaluations)] : ["best", (i) => digits(i.objective)],
    ...(hasGenerations ? [...migration, ["checkpoint", (i) => ago(i.saved)]] : []),
  ];
  fill($("islands"), columns.map(([heading]) => heading),
    all.toSorted((a, b) => trouble(a) - trouble(b) || a.slot - b.slot).slice(0, 1000).map((i) => columns.map(([, cell]) => cell(i))));
  $("grid").className = hasGenerations ? "islands" : "";
  $("map").toggleAttribute("hidden", !hasGenerations);
  drawMap(all);
  fill($("events"), null, (view.events ?? []).toReversed().map((e) => [tinted(new Date(e.at).toLocaleTimeString(), "left"), tinted(e.text, e.kind)]));
}

const ago = (seconds) => (seconds === undefined ? "–" : seconds < 1 ? "now" : `${duration(Math.round(seconds))} ago`);

/** Islands round a ring. A link bends to the left of its way, and ends in a head. */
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
    return shape("g", { class: i.state }, shape("title", {}, `island ${i.slot}: ${i.state}`), shape("circle", { cx: x, cy: y, r }), few ? shape("text", { x, y }, String(i.slot)) : "");
  }));
}
