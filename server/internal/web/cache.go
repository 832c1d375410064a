package web

import (
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// entryBytes is what a cache spends on an entry besides its value.
const entryBytes = 256

// A Cache keeps the values that were used last, within a number of bytes. It is safe for concurrent use.
type Cache[K comparable, V any] struct {
	mu        sync.Mutex
	entries   *simplelru.LRU[K, sized[V]]
	bytesLeft int
}

type sized[V any] struct {
	value V
	bytes int
}

func NewCache[K comparable, V any](maxBytes int) *Cache[K, V] {
	c := &Cache[K, V]{bytesLeft: maxBytes}
	evicted := func(_ K, entry sized[V]) { c.bytesLeft += entry.bytes }
	c.entries, _ = simplelru.NewLRU(math.MaxInt, evicted) // the size is valid
	return c
}

func (c *Cache[K, V]) Get(key K) (value V, found bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry, found := c.entries.Get(key)
	return entry.value, found
}

// Add keeps a value that holds so many bytes, in place of any with its key.
func (c *Cache[K, V]) Add(key K, value V, bytes int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Remove(key)
	c.entries.Add(key, sized[V]{value, bytes + entryBytes})
	for c.bytesLeft -= bytes + entryBytes; c.bytesLeft < 0; {
		c.entries.RemoveOldest()
	}
}
