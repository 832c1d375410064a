// What the tests of the reader's place see.
window.place = {
  line: (path, number) => document.querySelector(`[data-path="${path}"] [data-after="${number}"]`),

  // How far below the top of the viewport an element is.
  top: (element) => element.getBoundingClientRect().top - window.reader.scroller.getBoundingClientRect().top,

  // Whether all of an element is on the screen, and not under a pinned heading.
  shows(element) {
    if (!element) return false;
    const { left, top, bottom } = element.getBoundingClientRect();
    return [top + 2, bottom - 2].every((y) => element.contains(document.elementFromPoint(left + 4, y)));
  },

  chosen: () => [...document.querySelectorAll(".chosen[data-after]")].map((line) => line.dataset.after).join(" "),

  // The fields of the address that name a place, and whether it singles lines out.
  address() {
    const fields = location.href.match(/(?<=[?&])(file|offset|line|to|to_line)=\d+|#line$/g) ?? [];
    return fields.join(" ");
  },

  // A key, in a browser of either kind.
  press: (key) => window.reader.scroller.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true })),
};
