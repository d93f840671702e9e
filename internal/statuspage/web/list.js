// A server's list of runs.
/* global $, element, update, fill, digits */

function drawList({ runs, running, queued, ended }) {
  const older = running + queued + ended - runs.length;
  update($("counts"), `${running} running, ${queued} queued, ${ended} ended`);
  fill($("list"), ["Name", "Run", "State", "Priority", "Islands", "Evaluations", "Objective", "Submitted"], runs.map((run) => [
    element("a", { href: `runs/${run.id}/${location.search}` }, [...run.name].slice(0, 60).join("")), run.id,
    element("span", { className: run.exit_code ? "failed" : run.state, title: run.error ?? "" }, run.standing),
    String(run.priority), String(run.islands || ""), run.evaluations.toLocaleString("en"), digits(run.objective, 8), run.age,
  ]), runs.map((run) => run.id));
  $("none").hidden = runs.length > 0;
  update($("older"), older > 0 ? `${older} older runs are in "coordinator list".` : "");
}

async function refresh() {
  try {
    const response = await fetch(new URL("api/v1/view" + location.search, location.origin + location.pathname), { cache: "no-store", signal: AbortSignal.timeout(8000) });
    drawList(await response.json());
    $("offline").hidden = true;
  } catch {
    $("offline").hidden = false;
  }
  setTimeout(refresh, 2000);
}

document.title = "Skerry · runs";
drawList(JSON.parse($("report").textContent));
setTimeout(refresh, 2000);
