package main

import (
	"errors"
	"math"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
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
	bucket := new(countedBucket)
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: s3.Address})
	proxy.ErrorLog = silent
	bucket.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		bucket.requests.Add(1)
		proxy.ServeHTTP(w, r)
	}))
	bucket.address = strings.Replace(s3.URL(), "http://"+s3.Address, bucket.URL, 1)
	return bucket
}

func (b *bench) roundTripRows(t *table, review stored) {
	check(os.Mkdir(b.path("s3"), 0o700))
	s3, err := servicetest.StartSeaweed(b.path("s3"))
	if errors.Is(err, servicetest.ErrNoSeaweedFS) {
		t.note("Round trips to S3 were not counted: %v.", err)
		return
	}
	check(err)
	defer s3.Kill()
	bucket := countBucket(s3)
	defer bucket.Close()
	flags := []string{"--data", b.path("on-s3"), "--blobs", bucket.address}
	id, places := b.publishForPlaces(flags, review)
	coldTrips := func(path string) int64 {
		server := b.serve(flags...)
		defer server.stop()
		bucket.requests.Store(0)
		server.do(http.MethodGet, path, nil)
		return bucket.requests.Load()
	}
	for _, page := range coldPages {
		var most int64
		for _, place := range places {
			most = max(most, coldTrips(strings.Replace(page.route, "*", id, 1)+place.Encode()))
		}
		t.add(page.name+" from S3, cold: most round trips", asCount, float64(most), math.NaN(),
			target{"at most 4", func(float64) float64 { return maxRoundTrips }})
	}
}

// publishForPlaces stops its server before the analysis, which no page needs.
func (b *bench) publishForPlaces(flags []string, review stored) (id string, places []url.Values) {
	server := b.serve(flags...)
	defer server.stop()
	server.Review = server.publishFile(inRoom("cold"), review.File)
	return server.Review, randomPlaces(server.files(), coldPlaces)
}
