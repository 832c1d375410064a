package blob

import (
	"context"
	"errors"
	"io"
	"sync"
)

const (
	// A reader that has gone straight through streakBytes is taken to read the whole blob.
	streakBytes    = 4 * blockBytes
	readAheadBytes = 16 * blockBytes
)

// rangeReader reads a remote blob through the shared cache. Once it reads straight on, it fetches longer
// stretches and keeps them to itself, so that a download does not push out what pages need.
type rangeReader struct {
	ctx   context.Context
	key   string
	cache *cache
	fetch func(ctx context.Context, key string, offset, length int64) ([]byte, error)

	mu sync.Mutex
	// The reader has lately gone from the block at streakStart to the one at streakEnd.
	streakStart, streakEnd int64
	ahead                  []byte
	aheadAt                int64
}

func (r *rangeReader) ReadAt(data []byte, offset int64) (n int, err error) {
	if offset < 0 {
		return 0, errors.New("read a blob at a negative offset")
	}
	for n < len(data) {
		at := offset + int64(n)
		within := int(at % blockBytes)
		block, err := r.block(at - int64(within))
		if err != nil {
			return n, err
		}
		n += copy(data[n:], block[min(within, len(block)):])
		if n < len(data) && len(block) < blockBytes {
			return n, io.EOF
		}
	}
	return n, nil
}

func (r *rangeReader) block(offset int64) ([]byte, error) {
	if data, err := r.readAhead(offset); data != nil || err != nil {
		return data, err
	}
	b := r.cache.get(blockID{r.key, offset}, func(start, length int64) ([]byte, error) {
		// Others may wait for this block, so it does not end with this reader.
		return r.fetch(context.WithoutCancel(r.ctx), r.key, start, length)
	})
	select {
	case <-b.ready:
		return b.data, b.err
	case <-r.ctx.Done():
		return nil, r.ctx.Err()
	}
}

// readAhead returns nothing for a block that should come from the cache.
func (r *rangeReader) readAhead(offset int64) ([]byte, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if offset < r.streakStart || offset > r.streakEnd+blockBytes {
		r.streakStart = offset
	}
	r.streakEnd = offset
	if offset < r.aheadAt || offset >= r.aheadAt+int64(len(r.ahead)) {
		straight := offset-r.streakStart >= streakBytes || r.ahead != nil && offset == r.aheadAt+readAheadBytes
		if !straight || r.cache.has(blockID{r.key, offset}) {
			return nil, nil
		}
		ahead, err := r.fetch(r.ctx, r.key, offset, readAheadBytes)
		if err != nil {
			return nil, err
		}
		r.ahead, r.aheadAt = ahead, offset
	}
	rest := r.ahead[offset-r.aheadAt:]
	return rest[:min(len(rest), blockBytes)], nil
}

func (r *rangeReader) Close() error { return nil }
