/* global $, update, follow, shortfallOf, drawVerdict, drawProblem, drawAnswer, drawTradeoff, drawRuns, drawDiscovery, drawPicture, drawStatistics, drawTrials, drawProgress, drawIslands, atChosenPoint */
/* exported show, showOutOfTouch */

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
  drawTrials(view, listing);
}

function drawState() {
  const { state, stop, waits_for: waitsFor } = view.result, shortfall = state === "finished" && shortfallOf(view);
  if (waitsFor && isOver()) badge("finishing", "waiting");
  else if (waitsFor) badge(state === "queued" ? state : "waiting", "waiting");
  else if (shortfall) badge(shortfall, "failed");
  else badge(stop ? `${state}: ${stop}` : state, state);
  update($("waits"), waitsFor ? `Waiting for ${waitsFor}.` : "");
}

/** Takes a message of the coordinator's, or a report's view. */
function show(message) {
  [view, listing, heardAt] = [message.view, message.view.listing ?? message.listing, new Date()];
  drawState();
  if (!$("report")) update($("ending"), view.last ? endingText(message.home, false) : "");
  $("stop").hidden = isOver() || view.last;
  $("offline").hidden = true;
  $("main").classList.remove("stale");
  if (!document.hidden || isOver()) draw();
}

const displaced = "Another run has this address now, so if this one is resumed, open the address that it prints.";

function endingText(home, isDisplaced) {
  if (!home) return 'The run has ended. This address now gives its report, and "coordinator fetch" copies its folder.';
  return `The run has ended, and this is how it stood at ${heardAt.toLocaleTimeString()}. Its report is ${home.report}. ` + (isDisplaced ? displaced : "If it is resumed at this address, this page follows it.");
}

/** A run that has ended is not missed. */
function showOutOfTouch({ home }, isDisplaced) {
  if (view?.last) {
    update($("ending"), endingText(home, isDisplaced));
    return;
  }
  badge("no connection", "unknown");
  update($("waits"));
  update($("offline"), [
    "The coordinator does not answer.", heardAt && `This is how the run stood at ${heardAt.toLocaleTimeString()}.`,
    home && `If it has ended, its report is ${home.report}.`, isDisplaced ? displaced : "Trying again.",
  ].filter(Boolean).join(" "));
  $("offline").hidden = false;
  $("stop").hidden = true;
  $("main").classList.add("stale");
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

if ($("report")) show({ view: JSON.parse($("report").textContent) });
else follow();
