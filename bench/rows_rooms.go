package main

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
)

const (
	crowdedRoom = 10_000
	quietRoom   = 20
	readers     = 64
)

func roomRows(b *bench, t *table) {
	review := b.storedReview(usualMiB)
	b.analyseAhead(review)
	server := b.serve("--data", b.path("rooms"))
	defer server.stop()
	server.Review = server.publishFile(inRoom("large"), review.File)
	ingest := timed(func() { server.publishFile(inRoom("large"), review.File) })
	got := alternate(b.runs, ingest, b.pack(review, "--engine", "wasm"))
	t.compare("Ingest of a 128 MiB patch, against packing it through wazero", elapsed, got[0], got[1], within(1.5))
	readersDuringIngest(t, server, ingest)
	b.roomSizeRows(t, server)
}

// analyseAhead has another process analyse the review, which then costs the measured one neither time nor memory:
// equal archives share one analysis.
func (b *bench) analyseAhead(review stored) {
	server := b.serve("--data", b.path("rooms"))
	defer server.stop()
	server.Review = server.publishFile(inRoom("large"), review.File)
	server.awaitAnalysis()
}

// readersDuringIngest fails on the first error of any reader.
func readersDuringIngest(t *table, server *viewServer, ingest trial) {
	places := randomPlaces(server.files(), randomPages)
	var pages atomic.Int64
	var over atomic.Bool
	var callers crew
	for range readers {
		callers.start(func() {
			for !over.Load() {
				checkPage(server.get("page", places[pages.Add(1)%randomPages]), 0)
			}
		})
	}
	callers.start(func() {
		defer over.Store(true)
		ingest()
	})
	check(callers.Wait())
	t.compare("Server's peak RSS, with 64 readers during an ingest", peakRSS, server.usage(), nil, underMiB(400))
	t.note("The readers got %d pages during the ingest, with no error.", pages.Load())
}

func (b *bench) roomSizeRows(t *table, server *viewServer) {
	for room, turns := range map[string]int{"quiet": quietRoom, "crowded": b.scaled(crowdedRoom)} {
		for i := range turns {
			summary := fmt.Sprintf("Turn **%d** of this room.", i)
			query := url.Values{"room": {room}, "agent": {fmt.Sprint("agent-", i%4)}, "summary": {summary}}
			patch := fmt.Sprintf("--- a/file%d.go\n+++ b/file%[1]d.go\n@@ -1 +1 @@\n-before\n+after\n", i)
			server.Review = server.publish(query, strings.NewReader(patch))
			server.awaitAnalysis()
		}
	}
	for _, tab := range []string{"activity", "workspace"} {
		visit := func(room string) trial {
			return timed(func() {
				if !bytes.Contains(server.do(http.MethodGet, "/r/"+room+"?tab="+tab, nil), []byte("agent-3")) {
					failf("the %s tab of the room %s does not name its latest agent", tab, room)
				}
			})
		}
		got := alternate(10*b.briefRuns(), visit("crowded"), visit("quiet"))
		t.compare("A room's "+tab+" tab: 10,000 reviews against 20", elapsed, got[0], got[1], within(2))
	}
}
