// A served page keeps settings in cookies, so that the server can draw it right at once. A file has no cookies.

/** @typedef {"layout" | "theme" | "wrap" | "dim" | "panel"} Setting */

const YEAR_SECONDS = 365 * 24 * 60 * 60;

const offline = () => document.body.classList.contains("offline");

/** @param {Setting} name */
export function setting(name) {
  try {
    return (offline()
      ? localStorage.getItem(`quire_${name}`)
      : new RegExp(`(?:^|; )quire_${name}=(\\w+)`).exec(document.cookie)?.[1]) ?? "";
  } catch {
    return ""; // storage is turned off
  }
}

/**
 * @param {Setting} name
 * @param {string} value
 */
export function remember(name, value) {
  try {
    if (offline()) localStorage.setItem(`quire_${name}`, value);
    else document.cookie = `quire_${name}=${value}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
  } catch {
    // Without storage, a setting lasts as long as the page.
  }
}
