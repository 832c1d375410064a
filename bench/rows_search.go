package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strconv"
)

// searchTexts are a rare and a common word of the review's sources.
var searchTexts = []string{"ErrUnexpectedEOF", "return"}

// searchScript times a search from Enter to the final count, and gives -1 for a wrong count.
const searchScript = `(async (text, want) => {
	await new Promise((settled) => setTimeout(settled, 2000)); // the first screen is coloured meanwhile
	document.querySelector("[data-open-search]").click();
	const bar = document.querySelector("[data-search]");
	bar.querySelector("[data-action=case]").click();
	const input = bar.querySelector("input");
	input.value = text;
	const start = performance.now();
	input.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter"}));
	await new Promise((ended) => new MutationObserver(() => bar.dataset.search !== "running" && ended()).observe(bar, {attributes: true}));
	const count = /([\d,]+) lines?$/.exec(bar.querySelector("[role=status]").textContent)?.[1] ?? "0";
	return bar.dataset.search === "done" && Number(count.replaceAll(",", "")) === want ? performance.now() - start : -1;
})(%q, %d)`

func searchRows(b *bench, t *table) error {
	if _, err := exec.LookPath("zstd"); err != nil {
		return fmt.Errorf("the baseline needs zstd: %w", err)
	}
	review, err := b.storedReview(comparedMiB)
	if err != nil {
		return err
	}
	server, err := b.serveStored(review)
	if err != nil {
		return err
	}
	defer server.stop()
	browser, err := b.startBrowser()
	if err != nil {
		return err
	}
	defer browser.close()

	for _, text := range searchTexts {
		lines, err := countCodeLines(review, text)
		if err != nil {
			return err
		}
		grep := b.counting(-1, "sh", "-c", `zstd -dc "$1" | LC_ALL=C grep -acF -e "$2" || [ $? = 1 ]`, "sh", review.archive, text)
		commands, err := alternate(b.briefRuns(), b.counting(lines, b.quire, "search", review.archive, text, "--count"), grep)
		if err != nil {
			return err
		}
		name := fmt.Sprintf("`%s`, %d lines: ", text, lines)
		t.add(name+"`quire search --count`", asTime, commands[0].get(elapsed), commands[1].get(elapsed), within(1.5))
		visits, err := repeat(b.runs, browser.searching(server.URL, text, lines))
		if err != nil {
			return err
		}
		t.add(name+"in the browser", asTime, visits.get(elapsed), commands[1].get(elapsed), within(8))
	}
	return nil
}

// countCodeLines is the answer that Quire must give. Unlike grep, it leaves out headers.
func countCodeLines(review stored, text string) (lines int, err error) {
	patch, err := os.ReadFile(review.File)
	inHunks := false
	for line := range bytes.Lines(patch) {
		if line[0] == 'd' || line[0] == '@' {
			inHunks = line[0] == '@'
		} else if inHunks && bytes.Contains(line[1:], []byte(text)) {
			lines++
		}
	}
	return lines, err
}

// counting is a trial of a command that prints a number, which must be want unless that is negative.
func (b *bench) counting(want int, command ...string) trial {
	return func() (figures, error) {
		out, got, err := b.metered(command...)
		if err != nil {
			return nil, err
		}
		if n, err := strconv.Atoi(string(bytes.TrimSpace(out))); err != nil || want >= 0 && n != want {
			return nil, fmt.Errorf("%q printed %q, want %d", command, out, want)
		}
		return got, nil
	}
}

func (br *browser) searching(address, text string, want int) trial {
	return br.inTab(quireViewer, func(t *tab) (figures, error) {
		if _, err := t.openQuire(address); err != nil {
			return nil, err
		}
		ms, err := t.await(fmt.Sprintf(searchScript, text, want))
		if err == nil && ms < 0 {
			err = fmt.Errorf("the browser did not count %d lines with %q", want, text)
		}
		return figures{elapsed: ms}, err
	})
}
