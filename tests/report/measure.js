// Lists what is wrong with the layout of the report in each frame of the page that loads this.
const overlap = (a, b) =>
  a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;

function faultsOf(frame) {
  const page = frame.contentDocument;
  const shown = (selector, within = page) =>
    [...within.querySelectorAll(selector)].filter((one) => one.getClientRects().length > 0);
  const box = (one) => one.getBoundingClientRect();
  const faults = [];
  for (const rule of page.styleSheets[0].cssRules) {
    if (frame.dataset.media === "print" && rule.media?.mediaText === "print") {
      rule.media.mediaText = "all";
    }
  }
  if (page.documentElement.scrollWidth > page.documentElement.clientWidth) {
    faults.push("scrolls sideways");
  }
  if (page.querySelector("script, img, link, iframe")) faults.push("holds more than text");
  if (shown(".plot").length === 0) faults.push("has no chart");
  for (const table of shown("table")) {
    if (box(table).right > box(table.parentNode).right + 1) faults.push("a table is too wide");
  }
  for (const plot of shown(".plot")) {
    const labels = shown("span", plot);
    const title = plot.querySelector("svg").ariaLabel;
    if (box(plot).width < 150) faults.push(`${title}: too narrow`);
    if (shown(".x", plot).length < 2) faults.push(`${title}: the axis has too few labels`);
    labels.forEach((label, i) => {
      if (box(label).left < 0 || box(label).height < 9) {
        faults.push(`${title}: ${label.textContent} cannot be read`);
      }
      if (labels.slice(0, i).some((other) => overlap(box(label), box(other)))) {
        faults.push(`${title}: ${label.textContent} covers another label`);
      }
    });
  }
  return faults;
}

addEventListener("load", () => {
  const frames = [...document.querySelectorAll("iframe")];
  const faults = Object.fromEntries(frames.map((frame) => [frame.name, faultsOf(frame)]));
  document.body.textContent = JSON.stringify(faults);
});
