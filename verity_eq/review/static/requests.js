// Requests to the app. The server escapes every HTML fragment that it returns.

/** Return the response's text, or throw an Error whose message the editor can read. A `body` makes it a POST. */
export async function fetchText(path, body) {
  let response;
  try {
    response = await fetch(path, body === undefined ? {} : { method: "POST", body });
  } catch {
    throw new Error("The review app has stopped. Start it again, then reload this page.");
  }
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  return text;
}

/** Run `task` unless `container` has one in progress, and show its error in the container's `.error`. */
export async function runTask(container, task) {
  if (container.ariaBusy === "true") return;
  const errorElement = container.querySelector(".error");
  container.ariaBusy = "true";
  errorElement.textContent = "";
  try {
    await task();
  } catch (error) {
    errorElement.textContent = error.message;
    errorElement.scrollIntoView({ block: "nearest" });
  } finally {
    container.ariaBusy = "false";
  }
}
