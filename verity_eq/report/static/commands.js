// Fills in `--home` in the printed commands. The file stores no path: it is shared, and a home can be moved.

/** Return the home that contains this report, or undefined if it was opened from anywhere else. */
function findHomeDirectory() {
  const match = /^(.*)\/reports\/(?:periods\/[^/]+\/)?[^/]+$/.exec(location.pathname);
  if (location.protocol !== "file:" || !match) return undefined;
  const bytes = match[1].match(/%[\da-f]{2}|./gi) ?? [];
  const path = new TextDecoder().decode(
    Uint8Array.from(bytes, (byte) => (byte.length === 3 ? parseInt(byte.slice(1), 16) : byte.charCodeAt(0))),
  );
  return location.host ? `//${location.host}${path}` : path.replace(/^\/(?=[a-z]:)/i, "") || "/";
}

/** Quote `path` for a POSIX shell. A Windows path is quoted for both cmd and PowerShell where that is possible. */
function quotePath(path) {
  if (/^[\w@+=:./-]+$/.test(path)) return path;
  if (!/^([a-z]:|\/\/)/i.test(path)) return `'${path.replaceAll("'", "'\\''")}'`;
  return /[$`%!“”„]/.test(path) ? `'${path.replace(/['‘’‚‛]/g, "$&$&")}'` : `"${path}"`;
}

const homeDirectory = findHomeDirectory();
if (homeDirectory) {
  for (const node of document.querySelectorAll(".home-path")) node.replaceWith(quotePath(homeDirectory));
}
