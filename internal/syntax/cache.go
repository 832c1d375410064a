package syntax

import (
	"context"
	"crypto/sha256"
	"sync"
)

// cacheBytes is the most that the cache holds, in two generations of half each.
const cacheBytes = 16 << 20

type cacheKey struct {
	grammar *grammar
	sum     [sha256.Size]byte
}

// A sideCache keeps the texts read last, since one revision's new side is often the next one's old side.
type sideCache struct {
	mu            sync.Mutex
	recent, older map[cacheKey]side
	recentBytes   int
}

var cache sideCache

func readCached(ctx context.Context, g *grammar, source []byte) (side, error) {
	if len(source) == 0 {
		return side{}, nil
	}
	key := cacheKey{g, sha256.Sum256(source)}
	if s, found := cache.get(key); found {
		return s, nil
	}
	s, err := readSide(ctx, g, source)
	if err == nil {
		cache.put(key, s)
	}
	return s, err
}

func (c *sideCache) get(key cacheKey) (side, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if s, found := c.recent[key]; found {
		return s, true
	}
	s, found := c.older[key]
	return s, found
}

func (c *sideCache) put(key cacheKey, s side) {
	const entryBytes = 200 // about what a key, an import or a symbol takes beside its texts
	size := entryBytes + len(s.stream)
	for _, entry := range s.imports {
		size += entryBytes + len(entry.key) + len(entry.spelling)
	}
	for i := range s.symbols {
		size += entryBytes + len(s.symbols[i].Head)
	}
	if size > cacheBytes/2 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.recent == nil || c.recentBytes+size > cacheBytes/2 {
		c.older = c.recent
		c.recent = map[cacheKey]side{}
		c.recentBytes = 0
	}
	c.recent[key] = s
	c.recentBytes += size
}
