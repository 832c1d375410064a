import { findAll } from "./elements.js";

/**
 * Puts the server's times, which are in UTC, in the reader's zone.
 * @param {ParentNode} root
 */
export function localizeTimes(root) {
  const times = findAll(root, "time");
  if (times.length === 0) return;
  const recent = new Intl.DateTimeFormat(undefined, {
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  });
  const earlier = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
  for (const time of times) {
    const at = new Date(time.getAttribute("datetime") ?? "");
    time.title = time.textContent ?? "";
    time.textContent = (at.getFullYear() === new Date().getFullYear() ? recent : earlier).format(at);
  }
}
