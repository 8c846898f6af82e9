// The bar that shows whether the reports are up to date.

import { fetchText } from "./requests.js";

const ACTIVE_INTERVAL_MS = 700;
const IDLE_INTERVAL_MS = 5000;
const ACTIVE_STATES = ["waiting", "running"];
const MESSAGES = {
  current: "The reports are up to date.",
  outdated: "The corrections or settings have changed since the reports were made.",
  waiting: "Another run is using these pages. The reports will be updated when it ends.",
  running: "Updating the reports. You can carry on.",
  failed: "Your corrections are saved, but the reports could not be updated:",
  stopped: "",
};
const bar = document.querySelector("#refresh");
let timer;
let latestPollId = 0;

function renderStatus(status) {
  const message = [MESSAGES[status.state], status.error].filter(Boolean).join(" ");
  const [messageElement, progress, button, link] = bar.children;
  bar.hidden &&= status.state === "current";
  bar.className = status.state;
  if (messageElement.textContent !== message) messageElement.textContent = message; // Announce only a change.
  progress.hidden = !ACTIVE_STATES.includes(status.state);
  if (status.progress) progress.value = status.progress;
  else progress.removeAttribute("value");
  button.hidden = !["outdated", "failed"].includes(status.state);
  link.hidden = status.state !== "current";
}

export async function pollStatus() {
  const pollId = ++latestPollId;
  clearTimeout(timer);
  const status = await fetchText("/api/status").then(JSON.parse, (error) => ({ state: "stopped", error: error.message }));
  if (pollId !== latestPollId) return; // This answer may predate a correction.
  renderStatus(status);
  timer = setTimeout(pollStatus, ACTIVE_STATES.includes(status.state) ? ACTIVE_INTERVAL_MS : IDLE_INTERVAL_MS);
}

/** Call after a request that started an update. The bar then stays, even if the update has already ended. */
export function showStatus() {
  if (!ACTIVE_STATES.includes(bar.className)) renderStatus({ state: "running" });
  return pollStatus();
}

export function startRefresh() {
  return fetchText("/api/refresh", "").then(showStatus, pollStatus);
}
