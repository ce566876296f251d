// Runs inside a report, and writes whatever is wrong with its layout into the page's title.

const faults = [];
const overlap = (a, b) =>
  Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0.5 &&
  Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.5;

const charts = document.querySelectorAll("svg");
for (const chart of charts) {
  const frame = chart.getBoundingClientRect();
  const texts = [...chart.querySelectorAll("text")];
  texts.forEach((text, i) => {
    const box = text.getBoundingClientRect();
    if (box.left < frame.left || box.right > frame.right || box.top < frame.top || box.bottom > frame.bottom) {
      faults.push(`cut off: ${text.textContent}`);
    }
    for (const other of texts.slice(0, i).filter((other) => overlap(box, other.getBoundingClientRect()))) {
      faults.push(`overlap: ${text.textContent} and ${other.textContent}`);
    }
  });
}
if (charts.length < 5) faults.push("charts are missing");
if (document.documentElement.scrollWidth > window.innerWidth) faults.push("the page is too wide");
if (document.scripts.length > 1 || document.querySelector("img, b, link, [src], [href]")) {
  faults.push("a name became markup, or the page needs another file");
}
document.title = faults.length ? faults.join("; ") : "the layout is sound";
