package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	ingestedMiB = 128
	crowdedRoom = 10_000
	quietRoom   = 20
	readers     = 64
)

func roomRows(b *bench, t *table) error {
	review, err := b.storedReview(ingestedMiB)
	if err != nil {
		return err
	}
	serve := []string{"serve", "--addr", "127.0.0.1:0", "--data", filepath.Join(b.scratch, "rooms")}
	if err := b.analyseAhead(serve, review); err != nil {
		return err
	}
	server, err := b.listen(serve...)
	if err != nil {
		return err
	}
	defer server.stop()
	if server.Review, err = server.publishFile("large", review.File); err != nil {
		return err
	}
	got, err := alternate(b.runs, timed(func() error {
		_, err := server.publishFile("large", review.File)
		return err
	}), b.pack(review, "--engine", "wasm"))
	if err != nil {
		return err
	}
	t.add("Ingest of a 128 MiB patch, against packing it through wazero", asTime, got[0].get(elapsed), got[1].get(elapsed), within(1.5))
	if err := b.readersDuringIngest(t, server, review); err != nil {
		return err
	}
	return b.roomSizeRows(t, server)
}

// analyseAhead has another process analyse the review, which then costs the measured one neither time nor memory:
// equal archives share one analysis.
func (b *bench) analyseAhead(serve []string, review stored) error {
	server, err := b.listen(serve...)
	if err != nil {
		return err
	}
	defer server.stop()
	if server.Review, err = server.publishFile("large", review.File); err != nil {
		return err
	}
	return server.awaitAnalysis()
}

func timed(step func() error) trial {
	return func() (figures, error) {
		start := time.Now()
		err := step()
		return figures{elapsed: millisecondsSince(start)}, err
	}
}

func (s *viewServer) publish(query url.Values, patch io.Reader) (id string, err error) {
	body, err := s.do(http.MethodPost, "/api/v1/reviews?"+query.Encode(), patch)
	var published struct{ ID string }
	if err == nil {
		err = json.Unmarshal(body, &published)
	}
	return published.ID, err
}

func (s *viewServer) publishFile(room, path string) (id string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return s.publish(url.Values{"room": {room}}, file)
}

// readersDuringIngest fails on the first error of any reader.
func (b *bench) readersDuringIngest(t *table, server *viewServer, review stored) error {
	files, err := server.files()
	if err != nil {
		return err
	}
	places := randomPlaces(files, randomPages)
	var pages atomic.Int64
	var over atomic.Bool
	var group sync.WaitGroup
	failures := make([]error, readers)
	for i := range readers {
		group.Go(func() {
			for !over.Load() && failures[i] == nil {
				var body []byte
				if body, failures[i] = server.get("page", places[pages.Add(1)%randomPages]); failures[i] == nil {
					failures[i] = checkPage(body, 0)
				}
			}
		})
	}
	_, err = server.publishFile("large", review.File)
	over.Store(true)
	group.Wait()
	if err := errors.Join(errors.Join(failures...), err); err != nil {
		return err
	}
	t.add("Server's peak RSS, with 64 readers during an ingest", asSize, server.peakRSS(), math.NaN(), underMiB(400))
	t.note("The readers got %d pages during the ingest, with no error.", pages.Load())
	return nil
}

// peakRSS is NaN where there is no /proc.
func (s *viewServer) peakRSS() float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.pid))
	_, field, _ := strings.Cut(string(status), "VmHWM:")
	var kib float64
	if _, err := fmt.Sscan(field, &kib); err != nil {
		return math.NaN()
	}
	return kib * 1024
}

func (b *bench) roomSizeRows(t *table, server *viewServer) error {
	for room, turns := range map[string]int{"quiet": quietRoom, "crowded": b.scaled(crowdedRoom)} {
		for i := range turns {
			query := url.Values{"room": {room}, "agent": {fmt.Sprint("agent-", i%4)}, "summary": {fmt.Sprintf("Turn **%d** of this room.", i)}}
			patch := fmt.Sprintf("--- a/file%d.go\n+++ b/file%[1]d.go\n@@ -1 +1 @@\n-before\n+after\n", i)
			id, err := server.publish(query, strings.NewReader(patch))
			if err != nil {
				return err
			}
			server.Review = id
			if err := server.awaitAnalysis(); err != nil {
				return err
			}
		}
	}
	for _, tab := range []string{"activity", "workspace"} {
		visit := func(room string) trial {
			return timed(func() error {
				page, err := server.do(http.MethodGet, "/r/"+room+"?tab="+tab, nil)
				if err == nil && !bytes.Contains(page, []byte("agent-3")) {
					err = fmt.Errorf("the %s tab of the room %s does not name its latest agent", tab, room)
				}
				return err
			})
		}
		got, err := alternate(10*b.briefRuns(), visit("crowded"), visit("quiet"))
		if err != nil {
			return err
		}
		t.add("A room's "+tab+" tab: 10,000 reviews against 20", asTime, got[0].get(elapsed), got[1].get(elapsed), within(2))
	}
	return nil
}
