// Runs inside a report, and writes whatever is wrong with its layout into the page's title.

const faults = [];
const overlap = (a, b) =>
  Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0.5 &&
  Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.5;

const charts = document.querySelectorAll("svg:not(:has(svg))");
for (const chart of charts) {
  // A chart within a plot has no box of its own, so its corners are found from its viewBox.
  const { width, height } = chart.viewBox.baseVal;
  const [start, end] = [new DOMPoint(0, 0), new DOMPoint(width, height)].map((corner) =>
    corner.matrixTransform(chart.getScreenCTM()),
  );
  const frame = { left: start.x, top: start.y, right: end.x, bottom: end.y };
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
if (charts.length < Number(document.currentScript.dataset.charts)) faults.push("charts are missing");
for (const clip of document.querySelectorAll("clipPath path")) {
  if (clip.getTotalLength() === 0) faults.push("a map is clipped to nothing");
}
if (document.documentElement.scrollWidth > window.innerWidth) faults.push("the page is too wide");
if (document.scripts.length > 1 || document.querySelector("img, b, link, [src], [href]")) {
  faults.push("a name became markup, or the page needs another file");
}
document.title = faults.length ? faults.join("; ") : "the layout is sound";
