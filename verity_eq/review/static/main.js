// Connects each element's `data-action` to its handler.

import { acceptFiles, checkDraft } from "./draft.js";
import { openNextPage, saveDecision, searchAliases, undoCorrection } from "./people.js";
import { pollStatus, startRefresh } from "./refresh.js";

const HANDLERS = {
  click: { decide: saveDecision, undo: undoCorrection, refresh: startRefresh, "next-page": openNextPage },
  submit: { "search-aliases": searchAliases, "check-draft": checkDraft },
};

for (const [eventType, handlers] of Object.entries(HANDLERS)) {
  document.addEventListener(eventType, (event) => {
    const element = event.target.closest("[data-action]");
    const handler = handlers[element?.dataset.action];
    if (!handler) return;
    event.preventDefault();
    // The second click of a double click would land on whatever has moved under the pointer.
    if (!(event.detail > 1)) handler(element);
  });
}
const draftForm = document.querySelector("#draft");
if (draftForm) acceptFiles(draftForm);
pollStatus();
