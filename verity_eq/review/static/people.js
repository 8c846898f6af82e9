// Saving and undoing corrections.

import { showStatus } from "./refresh.js";
import { fetchText, runTask } from "./requests.js";

export function saveDecision(button) {
  const card = button.closest(".card");
  const decision = { domain: card.dataset.domain, person: JSON.parse(card.dataset.person), ...JSON.parse(button.dataset.change) };
  return runTask(card, async () => {
    const answer = card.querySelector(".answer");
    answer.innerHTML = await fetchText("/api/corrections", JSON.stringify(decision));
    card.classList.add("decided");
    answer.querySelector("button").focus();
    showStatus();
  });
}

export function undoCorrection(button) {
  const container = button.closest(".card, .correction");
  return runTask(container, async () => {
    await fetchText("/api/undo", button.dataset.rule);
    if (container.matches(".card")) {
      container.classList.remove("decided");
      container.querySelector(".answer").replaceChildren();
      container.querySelector("button").focus();
    } else {
      const note = Object.assign(document.createElement("strong"), { textContent: "Undone", tabIndex: -1 });
      container.classList.add("undone");
      button.replaceWith(note);
      note.focus();
    }
    showStatus();
  });
}

export function searchAliases(form) {
  const card = form.closest(".card");
  const [pageId, name] = JSON.parse(card.dataset.person);
  const query = new URLSearchParams({ domain: card.dataset.domain, search: form.elements.search.value, page_id: pageId, name });
  return runTask(card, async () => {
    const matches = card.querySelector(".matches");
    matches.innerHTML = await fetchText(`/api/aliases?${query}`);
    matches.scrollIntoView({ block: "nearest" });
  });
}

/** Corrected people leave the queue, which moves the next ones up. Without this, the link would skip them. */
export function openNextPage(link) {
  const url = new URL(link.href);
  const decidedCount = url.searchParams.get("search") ? 0 : document.querySelectorAll(".decided").length;
  url.searchParams.set("offset", url.searchParams.get("offset") - decidedCount);
  location.assign(url);
}
