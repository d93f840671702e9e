// What comes before all else if a run has no answer.
/* global $, update, tinted, fill, digits */
/* exported drawVerdict, shortfallOf, slackText */

/** In a few words, what the run lacks; or null if it has an answer, or has only just begun. */
function shortfallOf({ result: r, objective, runs, discovery }) {
  const hasEnded = r.state === "finished";
  if (r.feasible || r.state === "failed") return null;
  if (runs) return hasEnded || runs.failed > 0 ? "no run has an answer" : null;
  if (discovery?.kind === "circuit") return "no right circuit";
  if (objective) return "no feasible point";
  if (r.evaluations > 0) return "no finite point";
  return hasEnded ? "no point scored" : null;
}

const explanations = {
  "no run has an answer": "Each run that has failed gives its reason below.",
  "no feasible point": "No point that was tried meets all the constraints. The values below are those that break them least, and are not an answer.",
  "no right circuit": "No circuit that was tried is right in every row. The one below has the fewest wrong bits, and is not an answer.",
  "no finite point": "At every point that was tried, the objective or a constraint was infinite or not a number, or the program gave no answer.",
  "no point scored": "The run ended before its first evaluation.",
};

function slackText({ satisfied, equality, slack }) {
  if (!satisfied) return tinted(`broken by ${digits(-slack, 4)}`, "bad");
  if (!equality) return digits(Math.max(0, slack), 4);
  return slack < 0 ? `met within ${digits(-slack, 2)}` : "met";
}

function drawVerdict(view) {
  const shortfall = shortfallOf(view), hasEnded = view.result.state === "finished";
  $("verdict").hidden = !shortfall;
  if (!shortfall) return;
  const title = shortfall[0].toUpperCase() + shortfall.slice(1) + (hasEnded ? "" : " yet");
  $("verdict").className = hasEnded ? "alert" : "notes";
  update($("verdict-title"), title);
  update($("verdict-text"), explanations[shortfall]);
  fill($("broken"), null, (view.result.constraints ?? []).filter((c) => !c.satisfied).map((c) => [c.constraint, slackText(c)]));
}
