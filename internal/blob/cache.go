package blob

import (
	"bytes"
	"container/list"
	"sync"
)

const (
	blockBytes = 256 << 10
	// A request costs more than a megabyte does, so a miss brings its surroundings. More comes from before it,
	// since an archive is opened at its footer and the index lies before that.
	bytesBefore   = 4 * blockBytes
	bytesAfter    = 2 * blockBytes
	minCacheBytes = 8 << 20
	// entryBytes is charged for each block beside its bytes, so that tiny blobs are bounded too.
	entryBytes = 512
)

type blockID struct {
	key    string
	offset int64
}

// A block is a stretch of a blob, fetched or on its way. It is shorter than blockBytes only at the blob's end.
type block struct {
	id    blockID
	ready chan struct{} // closed once data and err are set
	data  []byte
	err   error
	use   *list.Element // nil until it is ready
}

// cache keeps the blocks last used, up to a number of bytes. Blobs never change, so no block goes stale.
type cache struct {
	mu          sync.Mutex
	blocks      map[blockID]*block
	uses        list.List // of *block, the latest first
	used, limit uint64
}

func newCache(limit uint64) *cache { return &cache{blocks: map[blockID]*block{}, limit: limit} }

// get returns a block. If it is missing, get fetches it with its missing neighbours, and all who ask for any of
// them meanwhile share that request.
func (c *cache) get(id blockID, fetch func(offset, length int64) ([]byte, error)) *block {
	c.mu.Lock()
	defer c.mu.Unlock()
	if b := c.blocks[id]; b != nil {
		if b.use != nil {
			c.uses.MoveToFront(b.use)
		}
		return b
	}
	start := id.offset
	for start > max(id.offset-bytesBefore, 0) && c.blocks[blockID{id.key, start - blockBytes}] == nil {
		start -= blockBytes
	}
	var run []*block
	last := id.offset + bytesAfter
	for next := (blockID{id.key, start}); next.offset <= last && c.blocks[next] == nil; next.offset += blockBytes {
		c.blocks[next] = &block{id: next, ready: make(chan struct{})}
		run = append(run, c.blocks[next])
	}
	go func() {
		data, err := fetch(start, int64(len(run))*blockBytes)
		for _, b := range run {
			size := min(len(data), blockBytes)
			b.data, b.err, data = bytes.Clone(data[:size]), err, data[size:] // a copy is freed on its own
			c.settle(b)
			close(b.ready)
		}
	}()
	return c.blocks[id]
}

func (c *cache) has(id blockID) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.blocks[id] != nil
}

// settle keeps a block that has arrived. A failure is never kept.
func (c *cache) settle(b *block) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if b.err != nil {
		delete(c.blocks, b.id)
		return
	}
	b.use = c.uses.PushFront(b)
	for c.used += b.cost(); c.used > c.limit; {
		c.drop(c.uses.Back().Value.(*block))
	}
}

// forget drops the blocks of a blob.
func (c *cache) forget(key string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, b := range c.blocks {
		if id.key == key && b.use != nil {
			c.drop(b)
		}
	}
}

func (c *cache) drop(b *block) {
	c.uses.Remove(b.use)
	delete(c.blocks, b.id)
	c.used -= b.cost()
}

func (b *block) cost() uint64 { return uint64(len(b.data)) + entryBytes }
