/* global $, update, shortfallOf, drawVerdict, drawProblem, drawAnswer, drawTradeoff, drawRuns, drawDiscovery, drawPicture, drawStatistics, drawTrials, drawProgress, drawIslands, atChosenPoint */

let view, listing, heardAt;
const isOver = () => ["finished", "failed"].includes(view?.result.state);

function badge(text, kind) {
  update($("state"), text);
  $("state").className = "badge " + kind;
  document.title = `${view?.result.name ?? "Skerry"} · ${text}`;
}

function draw() {
  if (!view) return;
  const r = view.result;
  update($("name"), r.name);
  update($("error"), r.error ?? "");
  $("error").hidden = !r.error;
  $("main").hidden = false;
  drawAnswer(atChosenPoint(view));
  [drawVerdict, drawProblem, drawTradeoff, drawRuns, drawDiscovery, drawPicture, drawStatistics, drawProgress, drawIslands].forEach((drawCard) => drawCard(view));
  drawTrials(view, view.listing ?? listing);
}

function show(next) {
  [view, heardAt] = [next, new Date()];
  const { state, stop } = view.result, shortfall = state === "finished" && shortfallOf(view);
  if (shortfall) badge(shortfall, "failed");
  else badge(stop ? `${state}: ${stop}` : state, state);
  $("stop").hidden = isOver() || view.last;
  $("offline").hidden = true;
  $("main").classList.remove("stale");
  if (!document.hidden || isOver()) draw();
}

function showOffline() {
  badge("no connection", "unknown");
  update($("offline"), `The coordinator does not answer. ${heardAt ? `This is how the run stood at ${heardAt.toLocaleTimeString()}. ` : ""}Trying again.`);
  $("offline").hidden = false;
  $("stop").hidden = true;
  $("main").classList.add("stale");
}

/** A view comes every second, so a silent link is as lost as a closed one. The page's own query has the key. */
function follow() {
  const source = new EventSource(new URL("api/v1/events" + location.search, location.origin + location.pathname));
  let silence;
  const retry = () => {
    source.close();
    clearTimeout(silence);
    showOffline();
    setTimeout(follow, 2000);
  };
  silence = setTimeout(retry, 8000);
  source.onerror = retry;
  source.addEventListener("listing", (message) => (listing = JSON.parse(message.data))); // A view follows it.
  source.onmessage = (message) => {
    clearTimeout(silence);
    const next = JSON.parse(message.data);
    if (next.last) source.close();
    else silence = setTimeout(retry, 8000);
    show(next);
  };
}

async function stop(event) {
  event.preventDefault();
  try {
    const response = await fetch(new URL("api/v1/stop", location.origin + location.pathname), {
      method: "POST", headers: { Authorization: "Bearer " + $("token").value.trim() },
    });
    if (response.ok) $("ask").close();
    update($("refusal"), response.ok ? "" : "That is not this run's token.");
  } catch {
    update($("refusal"), "The coordinator did not get the request.");
  }
}

$("stop").onclick = () => $("ask").showModal();
$("cancel").onclick = () => $("ask").close();
$("ask-form").onsubmit = stop;
$("main").onchange = draw;
window.onresize = document.onvisibilitychange = draw;
matchMedia("(prefers-color-scheme: dark)").onchange = draw;

if ($("report")) show(JSON.parse($("report").textContent));
else follow();
