package server_test

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/report"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

// gated is a native engine that passes the start of each analysis through a function.
type gated struct {
	driver.Runner
	start func(context.Context) error
}

func (g gated) RunLong(ctx context.Context, work func(driver.Call) error) error {
	return g.Runner.RunLong(ctx, func(call driver.Call) error {
		started := false // the request is repeated if the engine first needs bytes
		return work(func(request, payload []byte) ([]byte, error) {
			if !started && bytes.HasPrefix(request, []byte("analyse.start")) {
				started = true
				if err := g.start(ctx); err != nil {
					return nil, err
				}
			}
			return call(request, payload)
		})
	})
}

func gatedSite(t *testing.T, start func(context.Context) error) (s *servertest.Site, at string) {
	s = servertest.Start(t, servertest.Options{Hub: hub.Config{Driver: driver.New(gated{driver.Native(), start})}})
	return s, "/api/v1/reviews/" + s.Publish(model.Publication{Room: "shop"}, []byte(patchtest.Codemod(9, 4)))
}

func analysedEvents(s *servertest.Site) (n int) {
	events, err := s.Store.Events(s.T.Context(), "shop", 0)
	s.Must(err)
	for _, event := range events {
		if event.Type == model.EventAnalysed {
			n++
		}
	}
	return n
}

func TestTheAnalysisExtendsAnArchiveThatNeverChanges(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	s, at := gatedSite(t, func(context.Context) error { <-release; return nil })
	plain, pending := s.Do("GET", at+"/archive", ""), s.Do("GET", at+"/analysis", "")
	expect(t, s.Do("GET", at+"/page?file=0", ""), "200")
	close(release)
	if pending.Status != 202 || pending.Header.Get("Retry-After") == "" {
		t.Errorf("before the analysis: got %d %v", pending.Status, pending.Header)
	}
	download := s.Do("GET", at+"/archive?analysis=1", "")
	tail := s.Do("GET", at+"/analysis", "")
	after := s.Do("GET", at+"/archive", "")
	if tail.Status != 200 || download.Body != plain.Body+tail.Body {
		t.Errorf(
			"the download has %d bytes, the archive %d and the tail %d",
			len(download.Body),
			len(plain.Body),
			len(tail.Body),
		)
	}
	if after.Body != plain.Body || after.Header.Get("ETag") != plain.Header.Get("ETag") {
		t.Error("the plain archive changed")
	}
	if part := s.Do(
		"GET",
		at+"/analysis",
		"",
		"Range",
		"bytes=3-9",
	); part.Status != 206 ||
		part.Body != tail.Body[3:10] {
		t.Errorf("a range: got %d %q", part.Status, part.Body)
	}
	expect(t, s.Do("GET", at+"/analysis", "", "If-None-Match", tail.Header.Get("ETag")), "304")
	expect(t, s.Do("GET", at+"/patterns?cursor=x", ""), "400 bad_request")
	expect(t, s.Do("GET", at+"/patterns?view=other", ""), "404 not_found")
	expect(t, s.Do("GET", at+"/patterns/7/places", ""), "404 not_found")
	places := servertest.JSON[report.Places](s, 200, "GET", at+"/patterns/0/places?limit=3&cursor=3", "")
	if len(places.Places) != 3 || places.Total != 8 || places.Places[1].Path != "pkg/f5.go" ||
		*places.NextCursor != "6" {
		t.Errorf("places: got %+v", places)
	}
	expect(t, s.Do("GET", at+"/patterns/7/uses", ""), "404 not_found")
	uses := servertest.JSON[report.Uses](s, 200, "GET", at+"/patterns/0/uses?limit=3&cursor=3", "")
	if len(uses.Uses) != 3 || uses.Total < 8 || uses.Uses[0].After.Line != 2 || *uses.NextCursor != "6" {
		t.Errorf("uses: got %+v", uses)
	}
	toRead := servertest.JSON[report.Page](s, 200, "GET", at+"/patterns", "").ToRead
	if len(toRead) == 0 || toRead[0].Path != "pkg/f4.go" || toRead[0].Line != 2 {
		t.Errorf("to_read: got %+v, want the odd edit first", toRead)
	}
}

func TestTheAnalysisGoesWithItsReview(t *testing.T) {
	t.Parallel()
	for _, removal := range [][3]string{{"POST", "/purge", "410 purged"}, {"DELETE", "", "410 deleted"}} {
		s, at := gatedSite(t, func(context.Context) error { return nil })
		expect(t, s.Do("GET", at+"/patterns", ""), "200")
		if removed, err := s.Hub.Collect(t.Context()); removed != 0 || err != nil {
			t.Errorf("the collector removed %d blobs in use: %v", removed, err)
		}
		expect(t, s.Do(removal[0], at+removal[1], ""), "204")
		expect(t, s.Do("GET", at+"/analysis", ""), removal[2])
		if left := s.CountBlobs(); left > 0 {
			t.Errorf("after %v: %d blobs are left", removal, left)
		}
		again := s.Publish(model.Publication{Room: "shop"}, []byte(patchtest.Codemod(9, 4)))
		expect(t, s.Do("GET", "/api/v1/reviews/"+again+"/patterns", ""), "200")
	}
}

func TestAFailedAnalysisIsKeptForAWhile(t *testing.T) {
	t.Parallel()
	var tries atomic.Int32
	s, at := gatedSite(t, func(context.Context) error {
		if tries.Add(1) == 1 {
			return errors.New("out of memory")
		}
		return nil
	})
	for _, route := range []string{"/patterns", "/analysis", "/patterns"} {
		expect(t, s.Do("GET", at+route, ""), "422 analysis_failed")
	}
	expect(t, s.Do("GET", at+"/html", ""), "200")
	if tries.Load() != 1 {
		t.Errorf("got %d tries, want 1", tries.Load())
	}
	s.Store.Now = func() time.Time { return time.Now().Add(2 * time.Hour) }
	expect(t, s.Do("GET", at+"/patterns", ""), "200")
}

func TestAnAbandonedAnalysisIsMadeByTheNextServer(t *testing.T) {
	t.Parallel()
	started := make(chan struct{})
	first, at := gatedSite(t, func(ctx context.Context) error { close(started); <-ctx.Done(); return ctx.Err() })
	expect(t, first.Do("GET", at+"/analysis", ""), "202")
	<-started
	first.Must(first.Hub.Close())
	expect(t, servertest.Start(t, servertest.Options{Dir: first.Dir}).Do("GET", at+"/patterns", ""), "200")
}

func TestTwoServersRecordOneAnalysis(t *testing.T) {
	t.Parallel()
	var started, asking sync.WaitGroup
	started.Add(2)
	together := func(context.Context) error { started.Done(); started.Wait(); return nil }
	first, at := gatedSite(t, together)
	second := servertest.Start(
		t,
		servertest.Options{Dir: first.Dir, Hub: hub.Config{Driver: driver.New(gated{driver.Native(), together})}},
	)
	for _, s := range []*servertest.Site{first, second} {
		asking.Go(func() {
			if got := s.Do("GET", at+"/patterns", ""); !strings.Contains(got.Body, `"count":8`) {
				t.Errorf("got %d %s", got.Status, got.Body)
			}
		})
	}
	asking.Wait()
	if n := analysedEvents(first); n != 1 {
		t.Errorf("got %d events, want 1", n)
	}
}
