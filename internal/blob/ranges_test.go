package blob

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

// remote is a store in which every key has the same content.
type remote struct {
	content  []byte
	cache    *cache
	requests atomic.Int64
	gate     chan struct{} // if set, holds answers back until it is closed
}

func newRemote(size int) *remote {
	return &remote{content: noise(size), cache: newCache(minCacheBytes)}
}

func (r *remote) open(ctx context.Context, key string) Reader {
	return &rangeReader{
		ctx:   ctx,
		key:   key,
		cache: r.cache,
		fetch: func(ctx context.Context, _ string, offset, length int64) ([]byte, error) {
			r.requests.Add(1)
			if r.gate != nil {
				<-r.gate
			}
			size := int64(len(r.content))
			return r.content[min(offset, size):min(offset+length, size)], ctx.Err()
		},
	}
}

// peek returns the requests that a short read takes.
func (r *remote) peek(t *testing.T, key string, offset int64) int64 {
	before, got := r.requests.Load(), make([]byte, 10)
	_, err := r.open(t.Context(), key).ReadAt(got, offset)
	if err != nil || !bytes.Equal(got, r.content[offset:offset+10]) {
		t.Errorf("at %d: got %x and %v", offset, got, err)
	}
	return r.requests.Load() - before
}

func TestMissesShareARequestThatOutlivesItsStarter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRemote(4 * blockBytes)
		r.gate = make(chan struct{})
		leaving, leave := context.WithCancel(t.Context())
		var group sync.WaitGroup
		group.Go(func() {
			if _, err := r.open(leaving, "a").ReadAt(make([]byte, 1), blockBytes); !errors.Is(err, context.Canceled) {
				t.Errorf("the reader that left got %v", err)
			}
		})
		synctest.Wait()
		for i := range int64(16) {
			group.Go(func() { r.peek(t, "a", i*blockBytes/4) })
		}
		leave()
		synctest.Wait()
		close(r.gate)
		group.Wait()
		if got := r.requests.Load(); got != 1 {
			t.Errorf("got %d requests, want 1", got)
		}
	})
}

func TestTheCacheIsBoundedAndKeepsWhatIsInUse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRemote(3 * blockBytes)
		r.peek(t, "in use", 0)
		for key := range 'z' - 'a' {
			r.peek(t, string('a'+key), 0)
			synctest.Wait()
			if r.peek(t, "in use", 0) != 0 || r.cache.used > minCacheBytes {
				t.Fatalf("after %d blobs the cache holds %d bytes, or has lost the block in use", key, r.cache.used)
			}
		}
		if r.peek(t, "a", 0) != 1 {
			t.Error("the oldest block is still there")
		}
	})
}

func TestADownloadReadsAheadAndSparesTheCache(t *testing.T) {
	r := newRemote(4 * minCacheBytes)
	r.peek(t, "page", 0)
	var got bytes.Buffer
	_, err := io.Copy(
		struct{ io.Writer }{&got},
		io.NewSectionReader(r.open(t.Context(), "download"), 0, int64(len(r.content))),
	)
	if err != nil || !bytes.Equal(got.Bytes(), r.content) {
		t.Fatalf("got %d bytes and %v, want the blob", got.Len(), err)
	}
	if got, most := r.requests.Load(), int64(3+len(r.content)/readAheadBytes); got > most {
		t.Errorf("got %d requests, want at most %d", got, most)
	}
	if r.peek(t, "page", 0) != 0 {
		t.Error("the download pushed a page out of the cache")
	}
}
