// The front of a run with several objectives, and the point of it that the reader has chosen.
/* global $, update, element, shape, tinted, fill, digits, ticksOf, label, rule, shortened, widthOf, draw */
/* exported atChosenPoint, drawTradeoff */

/** The objectives of the chosen point, or null for the compromise. As the front moves, the choice goes to the nearest point. */
let wanted = null;

function choose(point) {
  wanted = point?.objectives ?? null;
  draw();
}

const leastBy = (items, measure) => items.reduce((best, item) => (measure(item) < measure(best) ? item : best));

/** For each objective, its range, and where a value lies in that, from 0 to 1. A scale is logarithmic if most points would crowd its start. */
function scalesOf({ objectives, points }) {
  return objectives.map((objective, k) => {
    const sorted = points.map((p) => p.objectives[k]).sort((a, b) => a - b), low = sorted[0], high = sorted.at(-1);
    const log = low > 1e-9 * high && high > 100 * low && sorted[sorted.length >> 1] < high / 20;
    const even = log ? Math.log : (x) => x / 2;
    const place = (x) => (high > low ? (even(x) - even(low)) / (even(high) - even(low)) : 0.5);
    const count = high > low ? Math.min(15, Math.max(4, 3 + Math.ceil(Math.log10(Math.max(-low, high) / (high - low))))) : 7;
    const text = (x) => digits(!log && Math.abs(x) < 1e-9 * (high - low) ? 0 : x, count);
    const title = `${objective.name}, ${objective.maximized ? "more" : "less"} is better`, shortTitle = `${objective.name} (${objective.maximized ? "max" : "min"}${log ? ", log" : ""})`;
    return { ...objective, k, low, high, log, place, count, text, title, shortTitle, of: (p) => place(p.objectives[k]) };
  });
}

function chosenIndex(tradeoff) {
  if (!wanted) return tradeoff.compromise;
  const scales = scalesOf(tradeoff);
  return tradeoff.points.indexOf(leastBy(tradeoff.points, (p) => Math.hypot(...scales.map((s) => s.of(p) - s.place(wanted[s.k]) || 0))));
}

/** The view as it would be if the chosen point were the answer. Only the compromise has the slacks of its constraints. */
function atChosenPoint(view) {
  const t = view.tradeoff;
  if (!t) return view;
  const index = chosenIndex(t), point = t.points[index];
  if (index === t.compromise) return { ...view, title: "Suggested compromise" };
  const withValues = (rows, texts) => rows?.map((row, i) => ({ ...row, text: texts?.[i] ?? "…" }));
  return {
    ...view, title: `Point ${index + 1} of ${t.points.length}`, result: { ...view.result, constraints: [] },
    variables: withValues(view.variables, point.variables), outputs: withValues(view.outputs, point.outputs), report: withValues(view.report, point.report),
  };
}

const shade = (part) => `color-mix(in oklab, var(--second) ${100 * part}%, var(--accent))`;

/**
 * A chart has a height, a background, a mark for a point, and a point's distance from a place.
 * This one has two objectives as its axes, and any third as the colour.
 */
function scatter(scales, width) {
  const colour = scales.length === 3 ? scales[$("colour").selectedIndex] : null, [across, up] = scales.filter((s) => s !== colour);
  const upTicks = ticksOf(up, 6), left = 14 + Math.max(...upTicks.map((y) => widthOf(up.text(y)))), right = width - 24;
  const top = 30, bottom = top + Math.min(280, width - 60);
  const x = (part) => left + 8 + part * (right - left - 8), y = (part) => bottom - 8 - part * (bottom - top - 8);
  const background = [
    label(0, 12, "start", shortened(up.title, width)), label((left + right) / 2, bottom + 36, "middle", shortened(across.title, width - left)),
    ...upTicks.flatMap((t) => [rule(left, y(up.place(t)), right, y(up.place(t))), label(left - 6, y(up.place(t)) + 4, "end", up.text(t))]),
    ...ticksOf(across, Math.max(2, Math.floor((right - left) / 45))).flatMap((t) => [
      rule(x(across.place(t)), top, x(across.place(t)), bottom), label(x(across.place(t)), bottom + 16, "middle", across.text(t)),
    ]),
  ];
  if (colour) {
    const key = (i) => shape("rect", { x: width / 2 - 50 + 10 * i, y: bottom + 50, width: 10.5, height: 10, fill: shade(i / 9) });
    background.push(
      ...Array.from({ length: 10 }, (_, i) => key(i)), label(width / 2, bottom + 76, "middle", shortened(colour.log ? colour.shortTitle : colour.title, width)),
      label(width / 2 - 56, bottom + 59, "end", colour.text(colour.low)), label(width / 2 + 56, bottom + 59, "start", colour.text(colour.high)),
    );
  }
  return {
    height: bottom + (colour ? 82 : 42), background,
    mark: (p, kind) => shape("circle", { class: kind, cx: x(across.of(p)), cy: y(up.of(p)), r: { point: 3.5, compromise: 6, chosen: 9 }[kind], fill: shade(colour?.of(p) ?? 0) }),
    distance: (p, atX, atY) => Math.hypot(x(across.of(p)) - atX, y(up.of(p)) - atY),
  };
}

/** An axis for each objective, one below the other so that ten fit a phone, and a line through them for each point. */
function parallelAxes(scales, width) {
  const gap = scales.length > 6 ? 48 : 68, x = (s, p) => 4 + s.of(p) * (width - 8), y = (s) => 20 + gap * s.k;
  return {
    height: y(scales.at(-1)) + 8, background: scales.map((s) => rule(4, y(s), width - 4, y(s))),
    foreground: scales.flatMap((s) => [
      label(0, y(s) - 6, "start", s.text(s.low)), label(width, y(s) - 6, "end", s.text(s.high)), label(width / 2, y(s) - 6, "middle", shortened(s.shortTitle, width - 130), { class: "name" }),
    ]),
    mark: (p, kind) => shape("polyline", { class: kind, points: scales.map((s) => `${x(s, p)},${y(s)}`).join(" ") }),
    distance: (p, atX, atY) => {
      const down = Math.min(Math.max((atY - 20) / gap, 0), scales.length - 1), above = Math.min(Math.floor(down), scales.length - 2), part = down - above;
      return Math.abs((1 - part) * x(scales[above], p) + part * x(scales[above + 1], p) - atX);
    },
  };
}

/** Every point, for a reader who cannot click on one, as on paper. */
function listPoints({ tradeoff: t, variables }, scales) {
  fill($("points"), ["point", ...scales.map((s) => s.name), "variables"], t.points.map((p, i) => [
    i === t.compromise ? tinted(`${i + 1}, the compromise`, "good") : String(i + 1), ...scales.map((s) => digits(p.objectives[s.k], s.count + 3)),
    p.variables.map((text, j) => `${variables[j].name} = ${text}`).join("; ") + (p.variables.length < variables.length ? "; …" : ""),
  ]));
}

function drawTradeoff(view) {
  const t = view.tradeoff;
  $("tradeoff-card").hidden = !t;
  $("points-card").hidden = !t || !view.last;
  if (!t) return;
  const scales = scalesOf(t), svg = $("tradeoff"), width = Math.max(200, svg.parentElement.clientWidth), index = chosenIndex(t), chosen = t.points[index];
  $("colour-control").hidden = scales.length !== 3;
  if ($("colour").length === 0) $("colour").append(...scales.map((s) => element("option", { selected: s.k === 2 }, s.name)));

  const chart = (scales.length > 3 ? parallelAxes : scatter)(scales, width);
  svg.setAttribute("viewBox", `0 0 ${width} ${chart.height}`);
  update(svg,
    ...chart.background, ...t.points.map((p) => chart.mark(p, "point")), chart.mark(t.points[t.compromise], "compromise"), chart.mark(chosen, "chosen"), ...(chart.foreground ?? []),
  );
  svg.onclick = (event) => {
    const box = svg.getBoundingClientRect(), zoom = width / box.width;
    choose(leastBy(t.points, (p) => chart.distance(p, (event.clientX - box.left) * zoom, (event.clientY - box.top) * zoom)));
  };
  Object.assign($("point"), { max: t.points.length - 1, value: index, oninput: () => choose(t.points[$("point").value]) });
  Object.assign($("compromise"), { disabled: index === t.compromise, onclick: () => choose(null) });

  const ends = (s) => (s.maximized ? [s.high, s.low] : [s.low, s.high]).map((x) => element("span", { className: "left" }, s.text(x)));
  fill($("objectives"), ["objective", "value", "best", "worst"], scales.map((s) => [s.name, digits(chosen.objectives[s.k], s.count + 3), ...ends(s)]));
  if (view.last) listPoints(view, scales);
}
