// A printer takes the page as it stands, so charts are first drawn again at its width and in its colours.
/* global draw */

function setPrinting(isPrinting) {
  document.documentElement.classList.toggle("printing", isPrinting);
  draw();
  document.querySelectorAll("details").forEach((details) => (details.open = isPrinting));
}

window.onbeforeprint = () => setPrinting(true);
window.onafterprint = () => setPrinting(false);
