package server_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/quire-review/quire/internal/blob"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

// failingBlobs goes down after a number of reads.
type failingBlobs struct {
	blob.Store
	readsLeft atomic.Int64
}

func (f *failingBlobs) Open(ctx context.Context, key string) (blob.Reader, error) {
	reader, err := f.Store.Open(ctx, key)
	return failingBlob{reader, f}, err
}

type failingBlob struct {
	blob.Reader
	store *failingBlobs
}

func (f failingBlob) ReadAt(data []byte, offset int64) (int, error) {
	if f.store.readsLeft.Add(-1) < 0 {
		return 0, fmt.Errorf("%w (connection refused)", model.ErrUnavailable)
	}
	return f.Reader.ReadAt(data, offset)
}

// incompressiblePatch gives an archive that the engine cannot take in with one read.
func incompressiblePatch() []byte {
	var patch []byte
	random := rand.New(rand.NewPCG(1, 2))
	for file := range 4 {
		patch = fmt.Appendf(patch, "--- /dev/null\n+++ b/file%d.txt\n@@ -0,0 +1,4000 @@\n", file)
		for range 4000 {
			patch = fmt.Appendf(patch, "+%x %x %x\n", random.Uint64(), random.Uint64(), random.Uint64())
		}
	}
	return patch
}

func TestAnOutageOfBlobsAtAnyReadIsUnavailable(t *testing.T) {
	t.Parallel()
	site := servertest.Start(t, servertest.Options{})
	page := model.ReviewPath(site.Publish(model.Publication{Room: "team", Agent: "agent"}, incompressiblePatch()))
	blobs := &failingBlobs{Store: site.Hub.Blobs}
	site.Hub.Blobs = blobs
	for _, path := range []string{
		page + "?path=file1.txt&offset=900", page + "?path=file1.txt&offset=900&layout=split", page + "/search?q=abcde",
		"/api/v1" + page + "/page?path=file1.txt", "/api/v1" + page + "/files", "/api/v1" + page + "/search?q=abcde",
		"/api/v1" + page + "/patterns", page + "/overview", "/api/v1" + page + "/archive", "/api/v1" + page + "/analysis",
	} {
		for reads := int64(0); ; reads += 1 + reads/4 {
			site.Hub.Driver = driver.New(driver.Native()) // which has read nothing yet
			blobs.readsLeft.Store(reads)
			reply := site.Do(http.MethodGet, path, "", "Range", "bytes=0-99")
			if blobs.readsLeft.Load() >= 0 {
				if reply.Status >= http.StatusMultipleChoices || reads == 0 {
					t.Errorf("%s after the outage: got %d with %d reads: %.200s", path, reply.Status, reads, reply.Body)
				}
				break
			}
			if reply.Status != http.StatusServiceUnavailable ||
				!strings.Contains(reply.Body, "cannot reach its storage") ||
				reply.Header.Get("ETag") != "" {
				t.Errorf("%s, down after %d reads: got %d %.200q, want 503", path, reads, reply.Status, reply.Body)
				break
			}
		}
	}
}
