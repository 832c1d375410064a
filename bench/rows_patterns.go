package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"net/url"
	"os"
	"strings"
	"time"
)

const (
	analysedMiB = 128
	// analysisStart is a little more than the head start that a server gives the first page.
	analysisStart = 4100 * time.Millisecond
)

func patternRows(b *bench, t *table) error {
	review, err := b.storedReview(analysedMiB)
	if err != nil {
		return err
	}
	got, err := alternate(b.slowRuns(), b.patterns(review), b.pack(review))
	if err != nil {
		return err
	}
	t.add("`quire patterns` on 128 MiB, against `quire pack`", asTime, got[0].get(elapsed), got[1].get(elapsed), within(9.4))
	t.add("`quire patterns` on 128 MiB, peak RSS", asSize, got[0].get(peakRSS), math.NaN(), underMiB(512))

	tenfold, err := b.storedReview(10 * analysedMiB)
	if err != nil {
		return err
	}
	large, err := b.patterns(tenfold)()
	if err != nil {
		return err
	}
	pace := func(f figures, of stored) float64 { return f.get(elapsed) * mib / float64(of.Bytes) }
	t.add("`quire patterns`: 1,280 MiB against 128 MiB", asPace, pace(large, tenfold), pace(got[0], review), linear)
	t.add("`quire patterns` on 1,280 MiB, peak RSS", asSize, large.get(peakRSS), got[0].get(peakRSS), noTarget)
	return b.servedAnalysisRows(t, review, got[0])
}

// patterns is a trial of `quire patterns --json`, whose answer must account for every edit.
func (b *bench) patterns(review stored) trial {
	return func() (figures, error) {
		out, got, err := b.metered(b.quire, "patterns", review.archive, "--json")
		if err != nil {
			return nil, err
		}
		var answer struct {
			Edits    int
			Patterns []struct{ Count int }
			Unique   []struct{}
		}
		err = json.Unmarshal(out, &answer)
		counted := len(answer.Unique)
		for _, pattern := range answer.Patterns {
			counted += pattern.Count
		}
		if err == nil && (counted == 0 || counted != answer.Edits) {
			err = fmt.Errorf("quire patterns accounts for %d of %d edits", counted, answer.Edits)
		}
		return got, err
	}
}

func (b *bench) servedAnalysisRows(t *table, review stored, native figures) error {
	browser, err := b.startBrowser()
	if err != nil {
		return err
	}
	defer browser.close()
	server, err := b.serveStored(review)
	if err != nil {
		return err
	}
	defer server.stop()
	visit := browser.inTab(quireViewer, func(t *tab) (figures, error) {
		return t.openQuire(server.Origin + "/reviews/" + server.Review + "?key=" + server.Key)
	})
	if _, err := visit(); err != nil { // warms the server
		return err
	}

	if err := server.publishUnanalysed(review, "timed"); err != nil {
		return err
	}
	wazero, err := timed(server.awaitAnalysis)()
	if err != nil {
		return err
	}
	t.add("The analysis through wazero, against `quire patterns`", asTime, wazero.get(elapsed), native.get(elapsed), noTarget)

	if err := server.publishUnanalysed(review, "visited"); err != nil {
		return err
	}
	time.Sleep(analysisStart)
	during, err := repeat(b.slowRuns(), visit)
	if err != nil {
		return err
	}
	if ready, err := server.analysed(); err != nil {
		return err
	} else if ready {
		t.note("The analysis ended before the last visit did, so not every visit ran beside it.")
	}
	if err := server.awaitAnalysis(); err != nil {
		return err
	}
	after, err := repeat(b.slowRuns(), visit)
	if err != nil {
		return err
	}
	t.add("First rows in the browser: during the analysis against after it", asTime, during.get(firstRows), after.get(firstRows), within(1.5))
	t.add("Engine ready: during the analysis against after it", asTime, during.get(engineReady), after.get(engineReady), noTarget)
	return nil
}

// publishUnanalysed gives the patch a summary of its own, since equal archives share one analysis.
func (s *viewServer) publishUnanalysed(review stored, summary string) error {
	patch, err := os.Open(review.File)
	if err != nil {
		return err
	}
	defer patch.Close()
	s.Review, err = s.publish(url.Values{"room": {"patterns"}, "summary": {summary}}, patch)
	return err
}

func (s *viewServer) analysed() (bool, error) {
	body, err := s.get("analysis", nil)
	return err == nil && string(bytes.TrimSpace(body)) != `{"status":"analysing"}`, err
}

// awaitAnalysis returns once the review is analysed, so that no background work skews what is measured next.
func (s *viewServer) awaitAnalysis() error {
	for {
		_, err := s.get("patterns", url.Values{"limit": {"1"}})
		if err == nil || !strings.Contains(err.Error(), `"analysing"`) {
			return err
		}
	}
}
