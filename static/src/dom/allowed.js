const MAX_DEPTH = 64;

/**
 * Builds a stranger's markup anew from what is allowed, within a div. Of any other element only the text stays.
 * @param {string} html
 * @param {string} tags with spaces between
 * @param {Record<string, RegExp>} attributes the values that each may have
 */
export function onlyAllowed(html, tags, attributes) {
  const allowedTags = new Set(tags.split(" "));
  const allowedValues = new Map(Object.entries(attributes));

  /**
   * @param {Node} from
   * @param {Element} to
   * @param {number} depth
   */
  function copyChildren(from, to, depth) {
    for (const node of from.childNodes) {
      if (!(node instanceof HTMLElement) || !allowedTags.has(node.localName) || depth > MAX_DEPTH) {
        to.append(node.textContent ?? "");
        continue;
      }
      const copy = to.appendChild(document.createElement(node.localName));
      for (const { name, value } of node.attributes) {
        if (allowedValues.get(name)?.test(value)) copy.setAttribute(name, value);
      }
      copyChildren(node, copy, depth + 1);
    }
  }

  const parsed = document.createElement("template"); // whose content runs and loads nothing
  parsed.innerHTML = html;
  const clean = document.createElement("div");
  copyChildren(parsed.content, clean, 0);
  return clean;
}
