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
	await new Promise((ended) => {
		new MutationObserver(() => bar.dataset.search !== "running" && ended()).observe(bar, {attributes: true});
	});
	const count = /([\d,]+) lines?$/.exec(bar.querySelector("[role=status]").textContent)?.[1] ?? "0";
	const right = bar.dataset.search === "done" && Number(count.replaceAll(",", "")) === want;
	return right ? performance.now() - start : -1;
})(%q, %d)`

func searchRows(b *bench, t *table) {
	if _, err := exec.LookPath("zstd"); err != nil {
		failf("the baseline needs zstd: %w", err)
	}
	review := b.storedReview(comparedMiB)
	server := b.serveStored(review)
	defer server.stop()
	browser := b.startBrowser()
	defer browser.close()

	const pipeline = `zstd -dc "$1" | LC_ALL=C grep -acF -e "$2" || [ $? = 1 ]`
	for _, text := range searchTexts {
		lines := countCodeLines(review, text)
		commands := alternate(b.briefRuns(),
			b.counting(lines, b.quire, "search", review.archive, text, "--count"),
			b.counting(-1, "sh", "-c", pipeline, "sh", review.archive, text))
		name := fmt.Sprintf("`%s`, %d lines: ", text, lines)
		t.compare(name+"`quire search --count`", elapsed, commands[0], commands[1], within(1.5))
		visits := repeat(b.runs, browser.searching(server.URL, text, lines))
		t.compare(name+"in the browser", elapsed, visits, commands[1], within(8))
	}
}

// countCodeLines is the answer that Quire must give. Unlike grep, it leaves out headers.
func countCodeLines(review stored, text string) (lines int) {
	inHunks := false
	for line := range bytes.Lines(must(os.ReadFile(review.File))) {
		if line[0] == 'd' || line[0] == '@' {
			inHunks = line[0] == '@'
		} else if inHunks && bytes.Contains(line[1:], []byte(text)) {
			lines++
		}
	}
	return lines
}

// counting is a trial of a command that prints a number, which must be want unless that is negative.
func (b *bench) counting(want int, command ...string) trial {
	return func() figures {
		out, got := b.metered(command...)
		if n, err := strconv.Atoi(string(bytes.TrimSpace(out))); err != nil || want >= 0 && n != want {
			failf("%q printed %q, want %d", command, out, want)
		}
		return got
	}
}

func (br *browser) searching(address, text string, want int) trial {
	return br.inReview(address, func(t *tab) figures {
		ms := t.await(fmt.Sprintf(searchScript, text, want))
		if ms < 0 {
			failf("the browser did not count %d lines with %q", want, text)
		}
		return figures{elapsed: ms}
	})
}
