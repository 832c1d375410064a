// What the browser tests do and see, as a reader would.
window.reader = {
  scroller: document.querySelector("[data-scroller]"),

  async settle() {
    do {
      await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    } while (this.scroller.ariaBusy === "true");
  },

  // The numbered lines in the DOM, each with its distance from the top of the viewport.
  lines() {
    const { top } = this.scroller.getBoundingClientRect();
    return [...this.scroller.querySelectorAll('[data-path] [data-kind="added"]')].map((row) => {
      const box = row.getBoundingClientRect();
      return { number: parseInt(row.textContent.slice(1), 10), top: box.top - top, bottom: box.bottom - top };
    });
  },

  // The numbered lines on screen, below the sticky heading.
  visible() {
    const heading = this.scroller.querySelector(".heading").offsetHeight;
    return this.lines().filter((line) => line.bottom > heading && line.top < this.scroller.clientHeight);
  },

  sees(number) {
    return this.visible().some((line) => line.number === number);
  },

  async jump(fraction) {
    this.scroller.scrollTop = fraction * this.scroller.scrollHeight;
    await this.settle();
    return this.visible()[0]?.number ?? -1;
  },

  // Scrolls in steps until an end stops it, and returns the numbers that were on screen, in rising order.
  async sweep(step, steps = Infinity) {
    const seen = new Set();
    for (let stopped = false; ; steps--) {
      const before = this.lines();
      if (before.some((line, i) => line.number !== before[0].number + i)) throw new Error("rows are missing or doubled");
      if (before.length > 1000) throw new Error(`${before.length} rows are in the DOM`);
      for (const line of this.visible()) seen.add(line.number);
      if (stopped || steps === 0) return [...seen].sort((a, b) => a - b);

      const witness = this.visible()[0];
      const from = this.scroller.scrollTop;
      this.scroller.scrollTop += step;
      const scrolled = this.scroller.scrollTop - from;
      await this.settle();
      const moved = witness.top - this.lines().find((line) => line.number === witness.number).top;
      if (Math.abs(moved - scrolled) > 1) throw new Error(`line ${witness.number} moved ${moved} for a scroll of ${scrolled}`);
      stopped = scrolled === 0;
    }
  },
};
