// Package lru is a cache for a few dozen entries, where a scan is quicker than a map and a list.
package lru

// Cache keeps the entries used last. It is not safe for concurrent use.
type Cache[K comparable, V any] struct {
	Capacity int
	entries  []entry[K, V] // most recent first
}

type entry[K comparable, V any] struct {
	key   K
	value V
}

// Get returns the value of key and makes it the most recent.
func (c *Cache[K, V]) Get(key K) (value V, ok bool) {
	for i := range c.entries {
		if found := c.entries[i]; found.key == key {
			copy(c.entries[1:], c.entries[:i])
			c.entries[0] = found
			return found.value, true
		}
	}
	return value, false
}

// Evict removes and returns the oldest value if the cache is full, so that its memory can be used again.
func (c *Cache[K, V]) Evict() (value V) {
	if n := len(c.entries); n >= c.Capacity {
		value, c.entries = c.entries[n-1].value, c.entries[:n-1]
	}
	return value
}

// Add stores a key that the cache does not hold.
func (c *Cache[K, V]) Add(key K, value V) {
	c.Evict()
	c.entries = append(c.entries, entry[K, V]{})
	copy(c.entries[1:], c.entries)
	c.entries[0] = entry[K, V]{key, value}
}
