package main

import (
	"bytes"
	"net/url"
	"time"
)

// analysisStart is a little more than the head start that a server gives the first page.
const analysisStart = 4100 * time.Millisecond

var analysisBudget = within(9.4)

func patternRows(b *bench, t *table) {
	review := b.storedReview(usualMiB)
	got := alternate(b.slowRuns(), b.patterns(review), b.pack(review), b.quireIn("", "outline", review.archive))
	t.compare("`quire patterns` on 128 MiB, against `quire pack`", elapsed, got[0], got[1], analysisBudget)
	t.compare("`quire patterns` on 128 MiB, peak RSS", peakRSS, got[0], nil, underMiB(512))
	t.compare("`quire outline`, which also explains, against `quire pack`", elapsed, got[2], got[1], analysisBudget)
	t.compare("`quire outline`, peak RSS", peakRSS, got[2], nil, underMiB(512))

	tenfold := b.storedReview(10 * usualMiB)
	large := b.patterns(tenfold)()
	t.add("`quire patterns`: 1,280 MiB against 128 MiB", asPace, pace(large, tenfold), pace(got[0], review), linear)
	t.compare("`quire patterns` on 1,280 MiB, peak RSS", peakRSS, large, got[0], noTarget)
	b.servedAnalysisRows(t, review, got[0])
}

// patterns is a trial of `quire patterns --json`, whose answer must account for every edit.
func (b *bench) patterns(review stored) trial {
	return func() figures {
		out, got := b.metered(b.quire, "patterns", review.archive, "--json")
		answer := parseJSON[struct {
			Edits    int
			Patterns []struct{ Count int }
			Unique   []struct{}
		}](out)
		counted := len(answer.Unique)
		for _, pattern := range answer.Patterns {
			counted += pattern.Count
		}
		if counted == 0 || counted != answer.Edits {
			failf("quire patterns accounts for %d of %d edits", counted, answer.Edits)
		}
		return got
	}
}

func (b *bench) servedAnalysisRows(t *table, review stored, native figures) {
	browser := b.startBrowser()
	defer browser.close()
	server := b.serveStored(review)
	defer server.stop()
	browser.opening(server.URL)() // warms the server

	// Each has a summary of its own, since equal archives share one analysis.
	server.Review = server.publishFile(url.Values{"room": {"patterns"}, "summary": {"timed"}}, review.File)
	wazero := timed(server.awaitAnalysis)()
	t.compare("The analysis through wazero, against `quire patterns`", elapsed, wazero, native, within(3))

	server.Review = server.publishFile(url.Values{"room": {"patterns"}, "summary": {"visited"}}, review.File)
	visit := browser.opening(server.address(server.Review))
	time.Sleep(analysisStart)
	during := repeat(b.slowRuns(), visit)
	if string(bytes.TrimSpace(server.get("analysis", nil))) != `{"status":"analysing"}` {
		t.note("The analysis ended before the last visit did, so not every visit ran beside it.")
	}
	server.awaitAnalysis()
	after := repeat(b.slowRuns(), visit)
	t.compare("First rows in the browser: during the analysis against after it", firstRows, during, after, within(1.5))
	t.compare("Engine ready: during the analysis against after it", engineReady, during, after, noTarget)
}
