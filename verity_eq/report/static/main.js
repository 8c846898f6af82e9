// Entry point: renders every section for the current menu selection.
const verticals = getRows("verticals").sort(
  (first, second) => (second.vertical === "all") - (first.vertical === "all") || second.pages - first.pages,
);

function renderSection(section) {
  const body = section.querySelector(".body");
  const wasOpen = body.querySelector("details")?.open;
  const content = sectionRenderers[section.id]();
  setChildren(body, [content]);
  section.hidden = document.querySelector(`nav a[href="#${section.id}"]`).hidden = content === undefined;
  if (wasOpen) body.querySelector("details")?.setAttribute("open", "");
}

function updateView(selection) {
  Object.assign(view, selection);
  saveView();
  const focusedId = document.activeElement?.id;
  // Sections change height, so preserve the scroll position of the visible one.
  const anchor = [...document.querySelectorAll(".controls ~ section:not([hidden])")].findLast(
    (section) => section.getBoundingClientRect().top < innerHeight / 2,
  );
  const top = anchor?.getBoundingClientRect().top;
  for (const [name, value] of Object.entries(view)) document.getElementById(name).value = value;
  for (const section of document.querySelectorAll(".controls ~ section")) renderSection(section);
  if (anchor && Object.keys(selection).length) scrollBy(0, anchor.getBoundingClientRect().top - top);
  document.getElementById(focusedId)?.focus({ preventScroll: true });
}

/** Return the selection of this history entry, less any value that a rewritten report no longer offers. */
function getStoredView() {
  const isOffered = ([name, value]) =>
    [...document.getElementById(name).options].some((option) => option.value === value);
  return Object.fromEntries(Object.entries(history.state?.view ?? {}).filter(isOffered));
}

setChildren(
  document.getElementById("vertical"),
  verticals.map(({ vertical, pages }) =>
    createElement(
      "option",
      { value: vertical },
      `${vertical === "all" ? "All" : vertical} (${formatCount(pages, "page")})`,
    ),
  ),
);
for (const name of Object.keys(view)) {
  document.getElementById(name).addEventListener("change", (event) => updateView({ [name]: event.target.value }));
}
for (const button of document.querySelectorAll("[data-measure]")) {
  button.addEventListener("click", () => showFinding(button.dataset));
}
for (const button of document.querySelectorAll("[data-adjective]")) {
  button.addEventListener("click", () => showWord({ ...button.dataset, uses: Number(button.dataset.uses) }));
}
for (const section of document.querySelectorAll("main > nav ~ section:has(.body)")) renderSection(section);
setChildren(document.getElementById("descriptor-comparisons"), renderDescriptorComparisons());
Object.assign(view, getStoredView());
updateView({});
