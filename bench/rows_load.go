package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/quire-review/quire/internal/model"
)

const (
	// rangeBytes is what the engine in a browser asks for at once.
	rangeBytes  = 64 << 10
	loadedPages = 256
	// newPages is more than a server answers in all runs.
	newPages = 30_000
	loadTime = 3 * time.Second
)

// asRate prints the milliseconds for each request as a rate, so that less is still better.
var asRate = unit{func(ms float64) string { return digits(1000/ms) + "/s" }, "more", "fewer"}

// A workload puts files in the baseline's folder, and returns calls that get the same bytes from both servers.
type workload func(quire *viewServer, cookie, folder string) (own, plain []call)

func loadRows(b *bench, t *table) {
	review := b.storedReview(usualMiB)
	fileServer := b.build("fileserver")
	b.serveStored(review).stop() // so that the analysis costs the measured servers nothing
	b.compareLoad(t, "Range reads", review, fileServer, rangeCalls, within(2))
	// docs/internals/benchmarks.md says what time of the processor this ratio stands for.
	b.compareLoad(t, "New prerendered pages", review, fileServer, b.newPageCalls, within(59))
	b.compareLoad(t, "The same pages again", review, fileServer, b.pageCalls, within(10))
	b.roundTripRows(t, review)
}

func (b *bench) compareLoad(t *table, name string, review stored, fileServer string, work workload, goal target) {
	quire := b.serveStored(review, "--rate-limit", "65535") // counts each request, but refuses none
	defer quire.stop()
	folder := must(os.MkdirTemp(b.scratch, "plain-"))
	plain := b.start(fileServer, folder)
	defer plain.stop()
	ownCalls, plainCalls := work(quire, quire.guestCookie(), folder)
	length := time.Duration(b.scaled(int(loadTime.Milliseconds()))) * time.Millisecond
	got := alternate(b.slowRuns(), underLoad(quire, ownCalls, length), underLoad(plain, plainCalls, length))
	t.add(name+", requests", asRate, got[0].get(elapsed), got[1].get(elapsed), goal)
	t.compare(name+", 95th percentile", slowAnswer, got[0], got[1], goal)
	t.compare(name+", processor time", processorTime, got[0], got[1], noTarget)
	t.compare(name+", peak RSS", peakRSS, quire.usage(), plain.usage(), noTarget)
}

// guestCookie returns the header of a browser that has opened a reader's link: the dearest caller to check.
func (s *viewServer) guestCookie() string {
	guest := strings.NewReader(`{"role": "read", "name": "guest", "room": "bench"}`)
	token := parseJSON[struct{ URL string }](s.do(http.MethodPost, "/api/v1/tokens", guest))
	request := must(http.NewRequestWithContext(s.ctx, http.MethodGet, token.URL, nil))
	response, err := keepAlive.Transport.RoundTrip(request)
	check(err)
	defer response.Body.Close()
	cookie, _, _ := strings.Cut(response.Header.Get("Set-Cookie"), ";")
	return "Cookie: " + cookie + "\r\n"
}

func rangeCalls(quire *viewServer, cookie, folder string) (own, plain []call) {
	archive := quire.get("archive", nil)
	c := dial(quire)
	defer c.Close()
	random := rand.New(rand.NewPCG(5, 5))
	for range randomPages {
		offset := random.IntN(len(archive) - rangeBytes)
		request := call{path: quire.route("archive"), status: http.StatusPartialContent, size: rangeBytes}
		request.headers = cookie + fmt.Sprintf("Range: bytes=%d-%d\r\n", offset, offset+rangeBytes-1)
		var body bytes.Buffer
		c.send(request, &body)
		if !bytes.Equal(body.Bytes(), archive[offset:offset+rangeBytes]) {
			failf("the range at %d has other bytes than the archive", offset)
		}
		own = append(own, request)
		// An extension that it knows spares the file server a look at the content.
		request.path = "/archive.wasm"
		plain = append(plain, request)
	}
	check(os.WriteFile(filepath.Join(folder, "archive.wasm"), archive, 0o600))
	return own, plain
}

// pageCalls gives the baseline each page as it was sent, compressed.
func (b *bench) pageCalls(quire *viewServer, cookie, folder string) (own, plain []call) {
	c := dial(quire)
	defer c.Close()
	for i, place := range randomPlaces(quire.files(), b.scaled(loadedPages)) {
		request := pageCall(quire, cookie, place)
		var body bytes.Buffer
		c.send(request, &body)
		own = append(own, request)
		request.path = fmt.Sprintf("/%d.html", i)
		request.size = int64(body.Len())
		plain = append(plain, request)
		check(os.WriteFile(filepath.Join(folder, request.path), body.Bytes(), 0o600))
	}
	return own, plain
}

// newPageCalls asks Quire for no page twice. The baseline sends pages of the same kind.
func (b *bench) newPageCalls(quire *viewServer, cookie, folder string) (own, plain []call) {
	sent, plain := b.pageCalls(quire, cookie, folder)
	for _, place := range randomPlaces(quire.files(), newPages)[len(sent):] {
		own = append(own, pageCall(quire, cookie, place))
	}
	return own, plain
}

func pageCall(quire *viewServer, cookie string, place url.Values) call {
	path := model.ReviewPath(quire.Review) + "?" + place.Encode()
	return call{path: path, headers: cookie + "Accept-Encoding: gzip\r\n", status: http.StatusOK}
}
