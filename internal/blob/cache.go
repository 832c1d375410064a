package blob

import (
	"container/list"
	"sync"
)

const (
	// blockBytes takes less time to arrive than a request takes to be answered.
	blockBytes    = 512 << 10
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

// get returns a block. If it is missing, get starts fetch, whose result all who ask meanwhile share.
func (c *cache) get(id blockID, fetch func() ([]byte, error)) *block {
	c.mu.Lock()
	defer c.mu.Unlock()
	b := c.blocks[id]
	switch {
	case b == nil:
		b = &block{id: id, ready: make(chan struct{})}
		c.blocks[id] = b
		go func() {
			b.data, b.err = fetch()
			c.settle(b)
			close(b.ready)
		}()
	case b.use != nil:
		c.uses.MoveToFront(b.use)
	}
	return b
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
