package server_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
	"github.com/quire-review/quire/server"
)

const publishURL = "/api/v1/reviews?room=" + homeRoom

var otherPatch = strings.ReplaceAll(servertest.Patch, "two", "zwei")

func listed(s *servertest.Site, query string) []model.Review {
	return servertest.JSON[model.Reviews](s, 200, "GET", publishURL+query, "").Reviews
}

func filesIn(s *servertest.Site, folder string) int {
	entries, err := os.ReadDir(filepath.Join(string(s.Dir), folder))
	s.Must(err)
	return len(entries)
}

func TestIdempotencyKeysCompareContent(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	key := []string{"Idempotency-Key", "k"}
	first := servertest.JSON[model.Published](s, 201, "POST", publishURL, servertest.Patch, key...)
	for _, body := range []string{servertest.Patch, strings.ReplaceAll(servertest.Patch, "\n", "\r\n"), string(patchtest.Pack(t, []byte(servertest.Patch)))} {
		if again := servertest.JSON[model.Published](s, 200, "POST", publishURL, body, key...); again != first {
			t.Errorf("a repeat got %v, want %v", again, first)
		}
	}
	expect(t, s.Do("POST", publishURL, otherPatch, key...), "409 idempotency_conflict")
	expect(t, s.Do("POST", publishURL+"&summary=other", servertest.Patch, key...), "409 idempotency_conflict")
	if reviews := listed(
		s,
		"",
	); len(reviews) != 1 || reviews[0].URL != first.URL ||
		reviews[0].Views[0].Additions != 1 {
		t.Errorf("got %+v", reviews)
	}

	expect(t, s.Do("DELETE", "/api/v1/reviews/"+first.ID, ""), "204")
	expect(t, s.Do("POST", publishURL, servertest.Patch, key...), "410 deleted")
	for _, route := range []string{"", "/files", "/page?file=0", "/archive"} {
		expect(t, s.Do("GET", "/api/v1/reviews/"+first.ID+route, ""), "410 deleted")
	}
	if len(listed(s, "")) > 0 || s.CountBlobs() > 0 {
		t.Errorf("a deleted review is still listed, or %d blobs remain", s.CountBlobs())
	}
}

func TestBadPublicationsStoreNothing(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	expect(t, s.Do("POST", publishURL, "just words"), "422 invalid_patch")
	for _, query := range []string{"", "room=a/../b", "room=a%00", "room=r&agent=%1b", "room=r&summary=%ff"} {
		expect(t, s.Do("POST", "/api/v1/reviews?"+query, servertest.Patch), "400 bad_request")
	}
	bound := s.As(s.Token(model.TokenRequest{Room: homeRoom, Role: "publish", Agent: "ada"}))
	expect(t, bound.Do("POST", publishURL+"&agent=bob", servertest.Patch), "403 forbidden")
	if n := s.CountBlobs() + filesIn(s, "scratch"); n > 0 {
		t.Errorf("%d files remain", n)
	}
}

func TestUploadInParts(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	request, head, tail := uploadRequest("k", servertest.Patch, 2), servertest.Patch[:20], servertest.Patch[20:]
	upload := "/api/v1/uploads/" + servertest.JSON[model.Upload](s, 201, "POST", "/api/v1/uploads", request).ID
	expect(t, s.Do("PUT", upload+"/parts/1", tail), "204")
	expect(t, s.Do("PUT", upload+"/parts/1", "other"), "409 part_conflict")
	expect(t, s.Do("PUT", upload+"/parts/2", tail), "400 bad_request")
	expect(t, s.Do("POST", upload+"/complete", ""), "409 upload_incomplete")
	expect(t, s.Do("POST", "/api/v1/uploads", uploadRequest("k", otherPatch, 2)), "409 idempotency_conflict")

	s = servertest.Start(t, servertest.Options{Dir: s.Dir})
	resumed := servertest.JSON[model.Upload](s, 200, "POST", "/api/v1/uploads", request)
	if !slices.Equal(resumed.Received, []int{1}) {
		t.Errorf("another server has parts %v", resumed.Received)
	}
	expect(t, s.Do("PUT", upload+"/parts/0", "wrong"), "204")
	expect(t, s.Do("POST", upload+"/complete", ""), "400 digest_mismatch")

	expect(t, s.Do("POST", "/api/v1/uploads", request), "201")
	expect(t, s.Do("PUT", upload+"/parts/0", head), "204")
	expect(t, s.Do("PUT", upload+"/parts/1", tail), "204")
	published := servertest.JSON[model.Published](s, 201, "POST", upload+"/complete", "")
	if again := servertest.JSON[model.Published](s, 200, "POST", upload+"/complete", ""); again != published {
		t.Errorf("got %v, then %v", published, again)
	}
	if s.Do("POST", "/api/v1/collect", ""); s.CountBlobs() != 1 || len(listed(s, "")) != 1 {
		t.Errorf("got %d blobs and %d reviews, want one of each", s.CountBlobs(), len(listed(s, "")))
	}
}

func TestLimitsAreNamed(t *testing.T) {
	t.Parallel()
	s := servertest.Start(
		t,
		servertest.Options{
			Hub:    hub.Config{MaxPatchBytes: 64 << 10, MaxIngests: 1},
			Server: server.Config{MaxBodyBytes: 1 << 10},
		},
	)
	large, _ := patchtest.Numbered(patchtest.Shape{Lines: 100, Padding: 2000})
	for _, body := range [][]byte{large, large[:70<<10], patchtest.Pack(t, large)} {
		if got := s.Do(
			"POST",
			publishURL,
			string(body),
		); got.Outcome() != "413 too_large" ||
			!strings.Contains(got.Body, "64 KiB") {
			t.Errorf("%d bytes: got %d %s", len(body), got.Status, got.Body)
		}
	}
	if got := s.Do(
		"POST",
		"/api/v1/tokens",
		strings.Repeat(" ", 2000),
	); got.Status != 413 ||
		!strings.Contains(got.Body, "1 KiB") {
		t.Errorf("got %d %s", got.Status, got.Body)
	}

	reader, writer := io.Pipe()
	slow := make(chan error)
	go func() {
		_, err := s.Hub.Publish(t.Context(), model.Owner, model.Publication{Room: homeRoom, Agent: "slow"}, reader)
		slow <- err
	}()
	_, _ = io.WriteString(writer, servertest.Patch) // returns once the ingest has begun
	if got := s.Do(
		"POST",
		publishURL,
		servertest.Patch,
	); got.Outcome() != "429 too_many_ingests" ||
		got.Header.Get("Retry-After") == "" {
		t.Errorf("got %d %s", got.Status, got.Body)
	}
	s.Must(writer.Close())
	s.Must(<-slow)
	expect(t, s.Do("POST", publishURL, servertest.Patch), "201")
}

func TestPurgeArchiveAndCollection(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{Hub: hub.Config{Retention: 30 * 24 * time.Hour}})
	publish := func(patch string) string {
		return "/api/v1/reviews/" + s.Publish(model.Publication{Room: homeRoom}, []byte(patch))
	}
	purged, twin := publish(servertest.Patch), publish(servertest.Patch)
	expect(t, s.Do("POST", purged+"/purge", ""), "204")
	expect(t, s.Do("GET", purged+"/files", ""), "410 purged")
	expect(t, s.Do("GET", twin+"/archive", ""), "200")
	if card := servertest.JSON[model.Review](
		s,
		200,
		"GET",
		purged,
		"",
	); card.Status != "purged" ||
		card.FirstFiles[0].Path != "a.txt" {
		t.Errorf("got card %+v", card)
	}

	expect(t, s.Do("POST", "/api/v1/rooms/archive?room="+homeRoom, ""), "204")
	expect(t, s.Do("POST", publishURL, otherPatch), "409 room_archived")
	if inbox := servertest.JSON[model.Reviews](
		s,
		200,
		"GET",
		"/api/v1/reviews?unseen=true",
		"",
	); len(inbox.Reviews) > 0 ||
		len(listed(s, "")) != 2 {
		t.Errorf(
			"an archived room has %d turns in the inbox and %d in its list",
			len(inbox.Reviews),
			len(listed(s, "")),
		)
	}
	expect(t, s.Do("POST", "/api/v1/rooms/unarchive?room="+homeRoom, ""), "204")

	upload := "/api/v1/uploads/" + servertest.JSON[model.Upload](
		s,
		201,
		"POST",
		"/api/v1/uploads",
		uploadRequest("k", "", 2),
	).ID
	expect(t, s.Do("PUT", upload+"/parts/0", "part"), "204")
	view := "/api/v1/reviews/" + s.Keep(patchtest.Pack(t, []byte(otherPatch)))
	for _, step := range []struct {
		days, blobs int
		gone, want  string
	}{{0, 3, upload, "200"}, {2, 2, upload, "404 not_found"}, {8, 1, view, "404 not_found"}, {31, 0, twin + "/files", "410 purged"}} {
		s.Store.Now = func() time.Time { return time.Now().AddDate(0, 0, step.days) }
		expect(t, s.Do(http.MethodPost, "/api/v1/collect", ""), "200")
		expect(t, s.Do(http.MethodGet, step.gone, ""), step.want)
		if got := s.CountBlobs(); got != step.blobs {
			t.Errorf("after %d days: got %d blobs, want %d", step.days, got, step.blobs)
		}
	}
}

func TestCollectionNeverTakesABlobInUse(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	stop, stopped := make(chan struct{}), make(chan error)
	go func() {
		var err error
		for err == nil {
			select {
			case <-stop:
				stopped <- nil
				return
			default:
				_, err = s.Hub.Collect(t.Context())
			}
		}
		<-stop
		stopped <- err
	}()
	for range 40 { // each review has the blob that the one before it just let go
		id := s.Publish(model.Publication{Room: homeRoom}, []byte(servertest.Patch))
		expect(t, s.Do("GET", "/api/v1/reviews/"+id+"/archive", ""), "200")
		s.Must(s.Store.Delete(t.Context(), id))
	}
	close(stop)
	s.Must(<-stopped)
}
