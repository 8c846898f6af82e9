// Session history: an entry stores the menu selection, and the open dialog has its own entry, so that Back closes it.
const dialog = document.getElementById("sentences");
let isLeavingDialogEntry = false;

const saveView = () => history.replaceState({ view, hasDialog: dialog.open }, "");
const pushDialogEntry = () => history.pushState({ view, hasDialog: true }, "");

function openDialog() {
  dialog.showModal();
  dialog.scrollTop = 0;
  if (!isLeavingDialogEntry && !history.state?.hasDialog) pushDialogEntry();
}

dialog.addEventListener("close", () => {
  if (dialog.open || isLeavingDialogEntry || !history.state?.hasDialog) return;
  isLeavingDialogEntry = true;
  history.back();
});

dialog.addEventListener("click", ({ target, clientX, clientY }) => {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  if (target === dialog && (clientX < left || clientX > right || clientY < top || clientY > bottom)) dialog.close();
});

addEventListener("popstate", () => {
  // `history.back()` is asynchronous, so the dialog can have been reopened since the call.
  const wasReopened = isLeavingDialogEntry && dialog.open;
  isLeavingDialogEntry = false;
  if (wasReopened) return pushDialogEntry();
  dialog.close();
  return saveView();
});
