const TOOLTIP_MARGIN = 8; // pixels
const tooltip = document.getElementById("tooltip");
const checkboxes = [...document.querySelectorAll("#rules input")];
const marksByRule = Map.groupBy(document.querySelectorAll(".finding"), (mark) => mark.dataset.rule);

function getNote(mark) {
  return document.getElementById(`note-${mark.dataset.number}`);
}

function applyFilter(checkbox) {
  for (const mark of marksByRule.get(checkbox.value)) {
    mark.classList.toggle("filtered", !checkbox.checked);
    getNote(mark).classList.toggle("filtered", !checkbox.checked);
    mark.tabIndex = checkbox.checked ? 0 : -1;
  }
}

// Show the explanation of the mark that contains `target`, or hide it if there is no such mark.
function updateTooltip({ target }) {
  if (tooltip.contains(target)) return;
  const mark = target.closest(".finding:not(.filtered)");
  tooltip.hidden = !mark;
  if (!mark) return;
  const note = getNote(mark);
  tooltip.lang = note.lang;
  tooltip.replaceChildren(...note.cloneNode(true).childNodes);
  const box = mark.getBoundingClientRect();
  const maxLeft = document.documentElement.clientWidth - tooltip.offsetWidth - TOOLTIP_MARGIN;
  const fitsBelow = box.bottom + tooltip.offsetHeight + TOOLTIP_MARGIN < innerHeight;
  tooltip.style.left = `${scrollX + Math.max(Math.min(box.left, maxLeft), TOOLTIP_MARGIN)}px`;
  tooltip.style.top = `${scrollY + (fitsBelow ? box.bottom : box.top - tooltip.offsetHeight)}px`;
}

// Unlike "pointerover", "pointermove" does not fire when keyboard focus scrolls the page.
document.addEventListener("pointermove", (event) => {
  if (event.pointerType !== "touch") updateTooltip(event);
});
document.addEventListener("click", updateTooltip);
document.addEventListener("focusin", (event) => requestAnimationFrame(() => updateTooltip(event)));
document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") tooltip.hidden = true;
});
document.addEventListener("change", ({ target }) => {
  if (target.name === "view") document.body.dataset.view = target.value;
  else applyFilter(target);
});
for (const button of document.querySelectorAll("#rules button")) {
  button.addEventListener("click", () => {
    for (const checkbox of checkboxes) {
      checkbox.checked = button.value === "all";
      applyFilter(checkbox);
    }
  });
}
