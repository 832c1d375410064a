package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"runtime"
	"strings"

	"github.com/quire-review/quire/internal/model"
)

const (
	commentCount  = 5000
	listedThreads = 400
	// leadingFile sets a later turn apart from the first, and moves every file's position.
	leadingFile = "diff --git a/NOTES b/NOTES\nnew file mode 100644\n--- /dev/null\n+++ b/NOTES\n" +
		"@@ -0,0 +1 @@\n+The second turn.\n"
)

func commentRows(b *bench, t *table) {
	review := b.storedReview(usualMiB)
	server := b.serve("--data", b.path("comments"))
	defer server.stop()
	bare := server.publishFile(inRoom("bare"), review.archive)
	server.Review = server.publishFile(inRoom("commented"), review.archive)
	count := b.scaled(commentCount)
	server.comment(count)
	server.awaitAnalysis() // both reviews have one archive, and so one analysis
	b.commentedVisitRows(t, server.address(server.Review), server.address(bare))
	b.listingRows(t, server, review, count)
}

func (b *bench) commentedVisitRows(t *table, commented, bare string) {
	browser := b.startBrowser()
	defer browser.close()
	visits := afterWarming(b.runs, browser.opening(commented), browser.opening(bare))
	t.compare("First rows in the browser: 5,000 comments against none", firstRows, visits[0], visits[1], within(1.5))
	t.compare("Engine ready: 5,000 comments against none", engineReady, visits[0], visits[1], noTarget)
}

func (b *bench) listingRows(t *table, server *viewServer, review stored, count int) {
	list := timed(func() { server.listPlaced(min(count, listedThreads)) })
	origin := repeat(b.runs, list)

	patch := must(os.Open(review.File))
	defer patch.Close()
	server.Review = server.publish(inRoom("commented"), io.MultiReader(strings.NewReader(leadingFile), patch))
	server.awaitAnalysis()
	t.compare("Listing 400 threads for the first time in a later turn, against in their own",
		elapsed, list(), origin, noTarget)
	t.compare("Listing them there again", elapsed, repeat(b.runs, list), origin, noTarget)
	server.listPlaced(count)
}

// comment writes and sends comments on random lines. Every 500th is in the first file, which a visit opens at.
func (s *viewServer) comment(count int) {
	files := s.files()
	var writers crew
	writers.SetLimit(2 * runtime.NumCPU())
	for i, place := range randomPlaces(files, count) {
		if i%500 == 0 {
			place = url.Values{"path": {files[0].Path}}
		}
		writers.start(func() {
			at := s.lineOfPage(place, rand.New(rand.NewPCG(8, uint64(i))))
			comment := model.NewComment{Location: at, Body: fmt.Sprintf("Remark **%d**: is `this` still needed?", i)}
			s.do(http.MethodPost, s.route("comments"), bytes.NewReader(must(json.Marshal(comment))))
		})
	}
	check(writers.Wait())
	s.do(http.MethodPost, s.route("feedback"), nil)
}

// lineOfPage picks one of the first new-side lines of a page, or the file if it has none.
func (s *viewServer) lineOfPage(place url.Values, random *rand.Rand) model.Location {
	const firstLines = 20
	at := model.Location{Path: place.Get("path")}
	page := parseJSON[struct{ Lines []struct{ After int64 } }](s.get("page", place))
	var numbers []int64
	for _, line := range page.Lines {
		if line.After > 0 && len(numbers) < firstLines {
			numbers = append(numbers, line.After)
		}
	}
	if len(numbers) > 0 {
		at.Line = numbers[random.IntN(len(numbers))]
	}
	return at
}

// listPlaced reads the first threads, and fails unless they stand at the lines where they began.
func (s *viewServer) listPlaced(count int) {
	listed, placed := 0, 0
	query := url.Values{}
	for {
		page := parseJSON[model.Threads](s.get("comments", query))
		for _, thread := range page.Threads {
			at := thread.Place
			if at != nil && !thread.Outdated && at.Path == thread.Origin.Path && at.Line == thread.Origin.Line {
				placed++
			}
		}
		listed += len(page.Threads)
		if listed >= count || page.NextCursor == nil {
			break
		}
		query.Set("cursor", *page.NextCursor)
	}
	if placed < max(listed, count) {
		failf("%d of %d threads stand at their lines", placed, max(listed, count))
	}
}
