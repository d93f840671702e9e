// The statistics of a fit.
/* global $, update, element, fill, digits, apart */
/* exported drawStatistics */

/** A correlation, shaded by its strength and its sign. It is never rounded to 1. */
function correlationCell(r) {
  const cell = element("div", { className: "r" }, Math.abs(r) < 0.995 ? r.toFixed(2).replace(/^-(0\.00)/, "$1") : apart(r, 3, -1, 1));
  cell.style.background = `color-mix(in srgb, var(--${r < 0 ? "second" : "accent"}) ${Math.round(50 * r * r)}%, transparent)`;
  return cell;
}

/** Few variables have a matrix. Its columns are numbered, as their names would not fit. */
function drawCorrelations({ matrix = [], pairs = [], correlated }) {
  const isNumbered = matrix.slice(0, -1).reduce((length, { name }) => length + Math.max(5, name.length), 0) > 30;
  const heading = (row, i) => (isNumbered ? String(i + 1) : row.name), isShown = (_, i) => isNumbered || i > 0;
  fill($("matrix"), ["", ...matrix.slice(0, -1).map(heading)],
    matrix.map((row, i) => [isNumbered ? `${i + 1} ${row.name}` : row.name, ...row.with.map(correlationCell)]).filter(isShown));
  fill($("correlations"), null, pairs.map((c) => [c.first, c.second, correlationCell(c.r)]));
  update($("correlations-note"), pairs.length > 0 ? `These are the strongest ${pairs.length} of ${(correlated * (correlated - 1)) / 2} pairs. All are in result.json.` : "");
}

function drawStatistics({ fit }) {
  $("fit-card").hidden = !fit;
  $("correlations-card").hidden = !(fit?.correlated > 1);
  if (!fit) return;
  const share = (x) => (x === null ? "–" : apart(x, 7, 0, 1)), criterion = (x) => x?.toFixed(2);
  fill($("statistics"), null, [
    ["rows", String(fit.rows)], ["values", fit.responses && String(fit.observations)], ["degrees of freedom", String(fit.degrees_of_freedom)],
    ["χ²", fit.chi_square === undefined ? null : digits(fit.chi_square)], ["residual deviation", digits(fit.residual_deviation, 5)],
    ["AIC", criterion(fit.aic)], ["BIC", criterion(fit.bic)],
  ].filter(([, text]) => text));
  fill($("responses"), ["response", "rows", "R²", "residual deviation"],
    (fit.responses ?? []).map((r) => [r.response, String(r.rows), share(r.r_squared), digits(r.residual_deviation, 5)]));
  drawCorrelations(fit);
}
