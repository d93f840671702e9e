// What was asked, and which run answered it.
/* global $, update, element, tinted, fill */
/* exported drawProblem */

function drawProblem({ statement, result: r, last, made, seed }) {
  $("problem-card").hidden = !statement;
  if (!statement) return;
  fill($("problem"), null, statement.map(({ title, lines, code, cut }) => [
    title, element("div", { className: code ? "scroll code" : "scroll" }, ...lines.map((line) => element("p", {}, line)), cut ? tinted("The rest is in the run's files.", "left") : ""),
  ]));
  const when = last && new Date(made).toLocaleString("en-GB", { day: "numeric", month: "long", year: "numeric", hour: "2-digit", minute: "2-digit", timeZoneName: "short" });
  const origin = [when, `seed ${seed}`, `Skerry ${r.version ?? ""}`].filter(Boolean).join(" · ");
  update($("origin"), origin);
}
