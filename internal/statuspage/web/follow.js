// How a live page keeps up with its run.
/* global show, showOutOfTouch */
/* exported follow */

const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

/** The coordinator holds a request that waits until it has a new view, so a silent link is as lost as a closed one. The page's own query has the key. */
function ask(edition, waits) {
  const address = new URL("api/v1/view" + location.search, location.origin + location.pathname);
  address.searchParams.set("edition", edition);
  if (waits) address.searchParams.set("wait", "");
  return fetch(address, { cache: "no-store", signal: AbortSignal.timeout(8000) }).catch(() => null);
}

/** It goes on after the run has ended, since the run may be resumed. Only a server's run ends for good. */
async function follow() {
  let known = { edition: "" }; // A message has a listing only if that has changed.
  const isOurs = (message) => !known.view || known.home?.run === message.home?.run;
  const take = (message) => {
    if (known.view?.last && Date.parse(message.view.made) < Date.parse(known.view.made)) return; // Another tab's has overtaken it.
    known = { ...known, ...message };
    queueMicrotask(() => show(known)); // A fault in drawing one view does not end the following.
  };
  // Only a few tabs have a request waiting when a coordinator exits. They pass its last view on.
  const tabs = new BroadcastChannel(location.pathname + location.search);
  tabs.onmessage = ({ data }) => isOurs(data) && take(data);

  for (let asked = ask("", false); ; ) {
    const response = await asked, message = response?.ok && (await response.json().catch(() => null));
    const isNews = message && isOurs(message), isLast = isNews && message.view.last, wasLast = known.view?.last;
    const edition = message?.edition ?? known.edition, rest = !isNews || isLast ? 1 : Number(response.headers.get("Retry-After"));
    if (isLast && !message.home) return take(message);
    asked = rest ? pause(rest).then(() => ask(edition, isNews && !isLast)) : ask(edition, true);
    if (isNews) take(message);
    else showOutOfTouch(known, Boolean(message) || response?.status === 401);
    if (isLast && !wasLast) tabs.postMessage(known);
  }
}
