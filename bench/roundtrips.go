package main

import (
	"errors"
	"math"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/quire-review/quire/internal/testkit/servicetest"
)

const (
	maxRoundTrips = 4
	coldPlaces    = 5
)

// coldPages are the routes that show rows. A review's id replaces the star.
var coldPages = []struct{ name, route string }{
	{"A page of the API", "/api/v1/reviews/*/page?"},
	{"A prerendered page", "/reviews/*?"},
}

// A countedBucket is a prefix of an S3 server, behind a proxy that counts the requests.
type countedBucket struct {
	*httptest.Server
	address  string
	requests atomic.Int64
}

func countBucket(s3 *servicetest.Seaweed) *countedBucket {
	bucket, proxy := new(countedBucket), httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: s3.Address})
	proxy.ErrorLog = silent
	bucket.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		bucket.requests.Add(1)
		proxy.ServeHTTP(w, r)
	}))
	bucket.address = strings.Replace(s3.URL(), "http://"+s3.Address, bucket.URL, 1)
	return bucket
}

func (b *bench) roundTripRows(t *table, review stored) error {
	folder := filepath.Join(b.scratch, "s3")
	if err := os.Mkdir(folder, 0o700); err != nil {
		return err
	}
	s3, err := servicetest.StartSeaweed(folder)
	if errors.Is(err, servicetest.ErrNoSeaweedFS) {
		t.note("Round trips to S3 were not counted: %v.", err)
		return nil
	} else if err != nil {
		return err
	}
	defer s3.Kill()
	bucket := countBucket(s3)
	defer bucket.Close()
	serve := []string{"serve", "--addr", "127.0.0.1:0", "--data", filepath.Join(b.scratch, "on-s3"), "--blobs", bucket.address}
	id, places, err := b.publishForPlaces(serve, review)
	if err != nil {
		return err
	}
	for _, page := range coldPages {
		var most int64
		for _, place := range places {
			server, err := b.listen(serve...)
			if err != nil {
				return err
			}
			bucket.requests.Store(0)
			_, err = server.do(http.MethodGet, strings.Replace(page.route, "*", id, 1)+place.Encode(), nil)
			most = max(most, bucket.requests.Load())
			if server.stop(); err != nil {
				return err
			}
		}
		t.add(page.name+" from S3, cold: most round trips", asCount, float64(most), math.NaN(),
			target{"at most 4", func(float64) float64 { return maxRoundTrips }})
	}
	return nil
}

// publishForPlaces stops its server before the analysis, which no page needs.
func (b *bench) publishForPlaces(serve []string, review stored) (id string, places []url.Values, err error) {
	server, err := b.listen(serve...)
	if err != nil {
		return "", nil, err
	}
	defer server.stop()
	if server.Review, err = server.publishFile("cold", review.File); err != nil {
		return "", nil, err
	}
	files, err := server.files()
	if err != nil {
		return "", nil, err
	}
	return server.Review, randomPlaces(files, coldPlaces), nil
}
