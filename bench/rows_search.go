package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strconv"
)

// searches are for a rare word of the review's sources, a less rare one, and a common one.
var searches = []struct {
	text                      string
	command, browser, fetched target
}{
	{"ErrShortWrite", faster(5), within(1), underATenth},
	{"ErrUnexpectedEOF", faster(5), within(1), underATenth},
	{"return", within(1.5), within(8), noTarget},
}

var underATenth = target{"under a tenth", func(archive float64) float64 { return archive / 10 }}

// settleScript waits while the first screen is coloured.
const settleScript = `new Promise((settled) => setTimeout(() => settled(0), 2000))`

// searchScript times a search from Enter to the final count, and gives -1 for a wrong count.
const searchScript = `(async (text, want) => {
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
	review := b.storedReview(usualMiB)
	server := b.serveStored(review)
	defer server.stop()
	browser := b.startBrowser()
	defer browser.close()

	analysed := b.path(review.Name + ".analysed.quire")
	b.output(b.quire, "pack", review.archive, "--patterns", "-o", analysed)

	const pipeline = `zstd -dc "$1" | LC_ALL=C grep -acF -e "$2" || [ $? = 1 ]`
	for _, search := range searches {
		text := search.text
		lines := countCodeLines(review, text)
		commands := alternate(b.briefRuns(),
			b.counting(lines, b.quire, "search", analysed, text, "--count"),
			b.counting(-1, "sh", "-c", pipeline, "sh", review.archive, text))
		name := fmt.Sprintf("`%s`, %d lines: ", text, lines)
		t.compare(name+"`quire search --count`", elapsed, commands[0], commands[1], search.command)
		visits := repeat(b.runs, browser.inReview(server.URL, func(t *tab) figures {
			t.await(settleScript)
			return figures{elapsed: t.search(text, lines)}
		}))
		t.compare(name+"in the browser", elapsed, visits, commands[1], search.browser)
		fetched := browser.weighSearch(server, text, lines)().get(transferred)
		t.add(name+"fetched, against the archive", asSize, fetched, fileSize(review.archive), search.fetched)
	}
	t.add("The archive with its analysis and filter", asSize, fileSize(analysed), fileSize(review.archive), noTarget)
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

func (t *tab) search(text string, want int) (milliseconds float64) {
	milliseconds = t.await(fmt.Sprintf(searchScript, text, want))
	if milliseconds < 0 {
		failf("the browser did not count %d lines with %q", want, text)
	}
	return milliseconds
}

// weighSearch is a trial of the bytes that a search fetches.
func (br *browser) weighSearch(server *viewServer, text string, want int) trial {
	return br.inTab(quireViewer, func(t *tab) figures {
		proxy := t.openCounted(server)
		defer proxy.close()
		t.await(settleScript)
		before := proxy.sent.Load()
		t.search(text, want)
		return figures{transferred: float64(proxy.sent.Load() - before)}
	})
}
