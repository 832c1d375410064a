// What the tests of the reading surface see.
window.surface = {
  all: (selector) => [...document.querySelectorAll(selector)],
  text: (selector) => document.querySelector(selector)?.innerText ?? "",
  style: (selector) => getComputedStyle(document.querySelector(selector)),

  // The first line that shows under the heading.
  top() {
    const edge = document.querySelector("[data-scroller]").getBoundingClientRect().top + 42;
    return this.all("[data-kind]").find((line) => line.getBoundingClientRect().bottom > edge && line.offsetHeight > 0);
  },

  at(path, start) {
    return this.top()?.closest("[data-path]").dataset.path === path && this.top().querySelector("code").textContent.startsWith(start);
  },

  // The new line numbers that a file shows, as runs such as "1-4 9-12". Each line must say its own number.
  runs(path) {
    const runs = [];
    for (const line of this.all(`[data-path="${path}"] [data-after]`)) {
      const number = Number(line.dataset.after);
      if (parseInt(line.textContent.slice(5), 10) !== number) throw new Error(`line ${number} says ${line.textContent}`);
      if (runs.at(-1)?.[1] === number - 1) runs.at(-1)[1] = number;
      else runs.push([number, number]);
    }
    return runs.map((run) => run.join("-")).join(" ");
  },

  copy(from, to) {
    const [first, last] = [from, to].map((selector) => document.querySelector(`${selector} > code`));
    getSelection().setBaseAndExtent(first, 0, last, last.childNodes.length);
    const clipboardData = new DataTransfer();
    first.dispatchEvent(new ClipboardEvent("copy", { clipboardData, bubbles: true }));
    getSelection().removeAllRanges();
    return clipboardData.getData("text/plain");
  },
};
