// The statistics of a fit.
/* global $, fill, digits, apart */
/* exported drawStatistics */

function drawStatistics({ fit }) {
  $("fit-card").hidden = !fit;
  if (!fit) return;
  const share = (x) => (x === null ? "–" : apart(x, 7, 0, 1)), criterion = (x) => x?.toFixed(2);
  fill($("statistics"), null, [
    ["rows", String(fit.rows)], ["values", fit.responses && String(fit.observations)], ["degrees of freedom", String(fit.degrees_of_freedom)],
    ["χ²", fit.chi_square === undefined ? null : digits(fit.chi_square)], ["residual deviation", digits(fit.residual_deviation, 5)],
    ["AIC", criterion(fit.aic)], ["BIC", criterion(fit.bic)],
  ].filter(([, text]) => text));
  fill($("responses"), ["response", "rows", "R²", "residual deviation"],
    (fit.responses ?? []).map((r) => [r.response, String(r.rows), share(r.r_squared), digits(r.residual_deviation, 5)]));
  fill($("correlations"), ["most correlated", "with", "r"], (fit.pairs ?? []).map((c) => [c.first, c.second, apart(c.r, 3, -1, 1)]));
}
