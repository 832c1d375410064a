package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	// rangeBytes is what the engine in a browser asks for at once.
	rangeBytes  = 64 << 10
	loadedPages = 256
	loadTime    = 3 * time.Second
)

// asRate prints the milliseconds for each request as a rate, so that less is still better.
var asRate = unit{func(ms float64) string { return digits(1000/ms) + "/s" }, "more", "fewer"}

// A workload puts files in the baseline's folder, and returns calls that get the same bytes from both servers.
type workload func(quire *viewServer, cookie, folder string) (own, plain []call, err error)

func loadRows(b *bench, t *table) error {
	review, err := b.storedReview(ingestedMiB)
	if err != nil {
		return err
	}
	fileServer := filepath.Join(b.scratch, "fileserver"+filepath.Ext(b.meter))
	if _, err := b.output("go", "build", "-o", fileServer, "./bench/fileserver"); err != nil {
		return err
	}
	analyser, err := b.serveStored(review) // so that the analysis costs the measured servers nothing
	if err != nil {
		return err
	}
	analyser.stop()
	if err := b.compareLoad(t, "Range reads", review, fileServer, rangeCalls, within(2)); err != nil {
		return err
	}
	if err := b.compareLoad(t, "Prerendered pages", review, fileServer, b.pageCalls, noTarget); err != nil {
		return err
	}
	return b.roundTripRows(t, review)
}

func (b *bench) compareLoad(t *table, name string, review stored, fileServer string, work workload, goal target) error {
	quire, err := b.serveStored(review, "--rate-limit", "65535") // counts each request, but refuses none
	if err != nil {
		return err
	}
	defer quire.stop()
	folder, err := os.MkdirTemp(b.scratch, "plain-")
	if err != nil {
		return err
	}
	plain, err := b.start(fileServer, folder)
	if err != nil {
		return err
	}
	defer plain.stop()
	cookie, err := quire.guestCookie("bench")
	if err != nil {
		return err
	}
	ownCalls, plainCalls, err := work(quire, cookie, folder)
	if err != nil {
		return err
	}
	length := time.Duration(b.scaled(int(loadTime.Milliseconds()))) * time.Millisecond
	got, err := alternate(b.slowRuns(), underLoad(quire, ownCalls, length), underLoad(plain, plainCalls, length))
	if err != nil {
		return err
	}
	t.add(name+", requests", asRate, got[0].get(elapsed), got[1].get(elapsed), goal)
	t.add(name+", 95th percentile", asTime, got[0].get(slowAnswer), got[1].get(slowAnswer), goal)
	t.add(name+", peak RSS", asSize, quire.peakRSS(), plain.peakRSS(), noTarget)
	return nil
}

// guestCookie returns the header of a browser that has opened a reader's link: the dearest caller to check.
func (s *viewServer) guestCookie(room string) (string, error) {
	body, err := s.do(http.MethodPost, "/api/v1/tokens", strings.NewReader(`{"role": "read", "name": "guest", "room": "`+room+`"}`))
	var token struct{ URL string }
	if err := cmp.Or(err, json.Unmarshal(body, &token)); err != nil {
		return "", err
	}
	request, err := http.NewRequestWithContext(s.ctx, http.MethodGet, token.URL, nil)
	if err != nil {
		return "", err
	}
	response, err := keepAlive.Transport.RoundTrip(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	cookie, _, _ := strings.Cut(response.Header.Get("Set-Cookie"), ";")
	return "Cookie: " + cookie + "\r\n", nil
}

func rangeCalls(quire *viewServer, cookie, folder string) (own, plain []call, err error) {
	archive, err := quire.get("archive", nil)
	if err != nil {
		return nil, nil, err
	}
	c, err := dial(quire)
	if err != nil {
		return nil, nil, err
	}
	defer c.Close()
	random := rand.New(rand.NewPCG(5, 5))
	for range randomPages {
		offset := random.IntN(len(archive) - rangeBytes)
		headers := cookie + fmt.Sprintf("Range: bytes=%d-%d\r\n", offset, offset+rangeBytes-1)
		request := call{"/api/v1/reviews/" + quire.Review + "/archive", headers, http.StatusPartialContent, rangeBytes}
		var body bytes.Buffer
		if err := c.send(request, &body); err != nil || !bytes.Equal(body.Bytes(), archive[offset:offset+rangeBytes]) {
			return nil, nil, cmp.Or(err, fmt.Errorf("the range at %d has other bytes than the archive", offset))
		}
		// An extension that it knows spares the file server a look at the content.
		own, plain = append(own, request), append(plain, call{"/archive.wasm", headers, request.status, request.size})
	}
	return own, plain, os.WriteFile(filepath.Join(folder, "archive.wasm"), archive, 0o600)
}

// pageCalls gives the baseline each page as it was sent, compressed.
func (b *bench) pageCalls(quire *viewServer, cookie, folder string) (own, plain []call, err error) {
	files, err := quire.files()
	if err != nil {
		return nil, nil, err
	}
	c, err := dial(quire)
	if err != nil {
		return nil, nil, err
	}
	defer c.Close()
	for i, place := range randomPlaces(files, b.scaled(loadedPages)) {
		request := call{path: "/reviews/" + quire.Review + "?" + place.Encode(), headers: cookie + "Accept-Encoding: gzip\r\n", status: http.StatusOK}
		var body bytes.Buffer
		name := fmt.Sprintf("/%d.html", i)
		if err := cmp.Or(c.send(request, &body), os.WriteFile(filepath.Join(folder, name), body.Bytes(), 0o600)); err != nil {
			return nil, nil, err
		}
		own, plain = append(own, request), append(plain, call{name, request.headers, request.status, int64(body.Len())})
	}
	return own, plain, nil
}
