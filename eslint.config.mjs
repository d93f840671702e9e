// The page's files are plain scripts, which name what they share in /* global */ and /* exported */.
const browser = ["document", "window", "location", "matchMedia", "getComputedStyle", "fetch", "AbortSignal", "BroadcastChannel", "URL", "queueMicrotask", "setTimeout"];

export default [
  { ignores: ["**/vendor/"] },
  {
    files: ["internal/statuspage/web/**/*.js"],
    languageOptions: { sourceType: "script", globals: Object.fromEntries(browser.map((name) => [name, "readonly"])) },
    rules: {
      "no-undef": "error", "no-unused-vars": "error", "no-unreachable": "error", "prefer-const": "error", eqeqeq: "error", "no-eval": "error",
      "no-restricted-properties": ["error", { property: "innerHTML" }, { property: "outerHTML" }, { property: "insertAdjacentHTML" }],
      "no-restricted-syntax": ["error", {
        selector: "AssignmentExpression > MemberExpression.left[property.name='textContent'], MemberExpression[property.name='replaceChildren']",
        message: "Use update(), which keeps the reader's selection.",
      }],
    },
  },
];
