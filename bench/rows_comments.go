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
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/quire-review/quire/internal/model"
)

const (
	commentCount  = 5000
	listedThreads = 400
	// leadingFile sets a later turn apart from the first, and moves every file's position.
	leadingFile = "diff --git a/NOTES b/NOTES\nnew file mode 100644\n--- /dev/null\n+++ b/NOTES\n@@ -0,0 +1 @@\n+The second turn.\n"
)

func commentRows(b *bench, t *table) error {
	review, err := b.storedReview(ingestedMiB)
	if err != nil {
		return err
	}
	server, err := b.listen("serve", "--addr", "127.0.0.1:0", "--data", filepath.Join(b.scratch, "comments"))
	if err != nil {
		return err
	}
	defer server.stop()
	bare, err := server.publishFile("bare", review.archive)
	if err != nil {
		return err
	}
	if server.Review, err = server.publishFile("commented", review.archive); err != nil {
		return err
	}
	count := b.scaled(commentCount)
	if err := server.comment(count); err != nil {
		return err
	}
	if err := server.awaitAnalysis(); err != nil { // both reviews have one archive, and so one analysis
		return err
	}
	visits, err := b.visitReviews(server, server.Review, bare)
	if err != nil {
		return err
	}
	t.add("First rows in the browser: 5,000 comments against none", asTime, visits[0].get(firstRows), visits[1].get(firstRows), within(1.5))
	t.add("Engine ready: 5,000 comments against none", asTime, visits[0].get(engineReady), visits[1].get(engineReady), noTarget)
	return b.listingRows(t, server, review, count)
}

func (b *bench) visitReviews(server *viewServer, ids ...string) ([]figures, error) {
	browser, err := b.startBrowser()
	if err != nil {
		return nil, err
	}
	defer browser.close()
	var trials []trial
	for _, id := range ids {
		address := server.Origin + model.ReviewPath(id) + "?key=" + server.Key
		trials = append(trials, browser.inTab(quireViewer, func(t *tab) (figures, error) { return t.openQuire(address) }))
	}
	if _, err := alternate(1, trials...); err != nil {
		return nil, err
	}
	return alternate(b.runs, trials...)
}

func (b *bench) listingRows(t *table, server *viewServer, review stored, count int) error {
	list := timed(func() error { return server.listPlaced(min(count, listedThreads)) })
	origin, err := repeat(b.runs, list)
	if err != nil {
		return err
	}

	patch, err := os.Open(review.File)
	if err != nil {
		return err
	}
	defer patch.Close()
	if server.Review, err = server.publish(url.Values{"room": {"commented"}}, io.MultiReader(strings.NewReader(leadingFile), patch)); err != nil {
		return err
	}
	if err := server.awaitAnalysis(); err != nil {
		return err
	}
	first, err := list()
	if err != nil {
		return err
	}
	again, err := repeat(b.runs, list)
	if err != nil {
		return err
	}
	t.add("Listing 400 threads for the first time in a later turn, against in their own", asTime, first.get(elapsed), origin.get(elapsed), noTarget)
	t.add("Listing them there again", asTime, again.get(elapsed), origin.get(elapsed), noTarget)
	return server.listPlaced(count)
}

// comment writes and sends comments on random lines. Every 500th is in the first file, which a visit opens at.
func (s *viewServer) comment(count int) error {
	files, err := s.files()
	if err != nil {
		return err
	}
	places := randomPlaces(files, count)
	path := "/api/v1/reviews/" + s.Review
	var writers errgroup.Group
	writers.SetLimit(2 * runtime.NumCPU())
	for i, place := range places {
		if i%500 == 0 {
			place = url.Values{"path": {files[0].Path}}
		}
		writers.Go(func() error {
			at, err := s.lineOfPage(place, rand.New(rand.NewPCG(8, uint64(i))))
			if err != nil {
				return err
			}
			body, err := json.Marshal(model.NewComment{Location: at, Body: fmt.Sprintf("Remark **%d**: is `this` still needed?", i)})
			if err == nil {
				_, err = s.do(http.MethodPost, path+"/comments", bytes.NewReader(body))
			}
			return err
		})
	}
	if err := writers.Wait(); err != nil {
		return err
	}
	_, err = s.do(http.MethodPost, path+"/feedback", nil)
	return err
}

// lineOfPage picks one of the first new-side lines of a page, or the file if it has none.
func (s *viewServer) lineOfPage(place url.Values, random *rand.Rand) (model.Location, error) {
	const firstLines = 20
	at := model.Location{Path: place.Get("path")}
	body, err := s.get("page", place)
	if err != nil {
		return at, err
	}
	var page struct{ Lines []struct{ After int64 } }
	if err := json.Unmarshal(body, &page); err != nil {
		return at, err
	}
	var numbers []int64
	for _, line := range page.Lines {
		if line.After > 0 && len(numbers) < firstLines {
			numbers = append(numbers, line.After)
		}
	}
	if len(numbers) > 0 {
		at.Line = numbers[random.IntN(len(numbers))]
	}
	return at, nil
}

// listPlaced reads the first threads, and fails unless they stand at the lines where they began.
func (s *viewServer) listPlaced(count int) error {
	listed, placed := 0, 0
	for query := (url.Values{}); ; {
		body, err := s.get("comments", query)
		if err != nil {
			return err
		}
		var page model.Threads
		if err := json.Unmarshal(body, &page); err != nil {
			return err
		}
		for _, thread := range page.Threads {
			if at := thread.Place; at != nil && !thread.Outdated && at.Path == thread.Origin.Path && at.Line == thread.Origin.Line {
				placed++
			}
		}
		if listed += len(page.Threads); listed >= count || page.NextCursor == nil {
			break
		}
		query.Set("cursor", *page.NextCursor)
	}
	if placed < max(listed, count) {
		return fmt.Errorf("%d of %d threads stand at their lines", placed, max(listed, count))
	}
	return nil
}
