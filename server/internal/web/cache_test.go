package web

import "testing"

func TestACacheDropsWhatWasUsedLongestAgo(t *testing.T) {
	t.Parallel()
	cache := NewCache[string, int](3 * (1000 + entryBytes))
	for i, key := range []string{"a", "b", "b", "b", "c"} {
		cache.Add(key, i, 1000)
	}
	cache.Get("a")
	cache.Add("d", 5, 1000)
	for key, want := range map[string]bool{"a": true, "b": false, "c": true, "d": true} {
		if _, got := cache.Get(key); got != want {
			t.Errorf("%s is kept: got %v, want %v", key, got, want)
		}
	}
	cache.Add("huge", 6, 1<<20)
	if _, kept := cache.Get("huge"); kept {
		t.Error("a value larger than the cache was kept")
	}
}
