package main

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/quire-review/quire/bench/inputs"
	"github.com/quire-review/quire/internal/blob"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/servertest"
	"github.com/quire-review/quire/internal/testkit/servicetest"
)

func TestAColdPageOf128MiBTakesFewRoundTrips(t *testing.T) {
	bucket := countBucket(servicetest.StartS3(t).Seaweed)
	defer bucket.Close()
	site := servertest.Start(t, servertest.Options{})
	chill := func() {
		var err error
		site.Hub.Blobs, err = blob.OpenURL(t.Context(), bucket.address)
		site.Must(err)
		site.Hub.Driver = driver.New(driver.Native())
		bucket.requests.Store(0)
	}
	review, err := inputs.Review(usualMiB * mib).Cached(t.TempDir())
	site.Must(err)
	patch, err := os.Open(review.File)
	site.Must(err)
	defer patch.Close()
	chill()
	published, err := site.Hub.Publish(t.Context(), model.Owner, model.Publication{Room: "cold", Agent: "agent"}, patch)
	site.Must(err)
	id := published.Review.ID
	server := &viewServer{ctx: t.Context(), Origin: site.Origin, Key: site.Key, Review: id}
	var files []listedFile
	site.Must(attempt(func() { files = server.files() }))
	places := append(randomPlaces(files, 20), randomPlaces(files[:1], 1)[0], randomPlaces(files[len(files)-1:], 1)[0])
	for _, page := range coldPages {
		for _, place := range places {
			chill()
			path := strings.Replace(page.route, "*", id, 1) + place.Encode()
			reply := site.Do(http.MethodGet, path, "")
			if got := bucket.requests.Load(); reply.Status != http.StatusOK || got < 1 || got > maxRoundTrips {
				t.Errorf(
					"%s: got status %d after %d requests, want 200 after 1 to %d",
					path,
					reply.Status,
					got,
					maxRoundTrips,
				)
			}
		}
	}
}
