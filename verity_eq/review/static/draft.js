// The draft check.

import { fetchText, runTask } from "./requests.js";

/** Check `file`, or else the form's text. */
export function checkDraft(form, file) {
  const result = document.querySelector("#result");
  const status = form.querySelector("[role=status]");
  return runTask(form, async () => {
    const body = file ?? new Blob([form.elements.text.value.trim()]);
    const query = new URLSearchParams({ domain: form.elements.domain.value });
    if (file) query.set("suffix", `.${file.name.split(".").at(-1)}`);
    result.replaceChildren();
    status.textContent = "";
    if (!body.size) throw new Error(file ? `${file.name} is empty.` : "Paste some text first, or choose a file.");
    if (body.size > form.dataset.maxBytes) throw new Error("That is too large. Remove its pictures, or paste the text.");
    status.textContent = "Checking…";
    result.innerHTML = await fetchText(`/api/draft?${query}`, body).finally(() => (status.textContent = ""));
    if (file) status.textContent = `Checked ${file.name}.`;
    result.querySelector("h2").focus();
    result.scrollIntoView();
  });
}

export function acceptFiles(form) {
  const input = form.elements.file;
  input.addEventListener("change", async () => {
    if (input.files.length) await checkDraft(form, input.files[0]);
    input.value = ""; // Choosing the same file again, after an edit, must check it again.
  });
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    form.classList.add("dragging");
  });
  document.addEventListener("dragleave", () => form.classList.remove("dragging"));
  document.addEventListener("drop", (event) => {
    form.classList.remove("dragging");
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    checkDraft(form, event.dataTransfer.files[0]);
  });
}
