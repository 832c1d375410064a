package hub

import (
	"context"
	"fmt"
	"sync"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/store"
	"github.com/quire-review/quire/shared/patterns"
)

// maxKnownRules keeps a rulesCache to about 2 MiB.
const maxKnownRules = 16384

// rulesCache has the number of the rules of each analysis that was read, by its blob, which never changes.
type rulesCache struct {
	mu    sync.Mutex
	known map[string]int64
}

func (c *rulesCache) get(blob string) (rules int64, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	rules, ok = c.known[blob]
	return rules, ok
}

func (c *rulesCache) add(blob string, rules int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.known == nil || len(c.known) >= maxKnownRules {
		c.known = map[string]int64{}
	}
	c.known[blob] = rules
}

// isOutdated reports whether an earlier release's rules made an analysis. One by later rules stands, or the servers
// of two releases would keep replacing each other's.
func (h *Hub) isOutdated(ctx context.Context, review store.Review, kept *store.Analysis) (bool, error) {
	if rules, ok := h.analysisRules.get(kept.Blob); ok {
		return rules < patterns.Rules, nil
	}
	analysed, err := h.openAnalysed(ctx, review, kept)
	if err != nil {
		return false, err
	}
	defer analysed.Close()
	rules, err := pack.AnalysisRules(analysed.Source)
	if err != nil {
		return false, fmt.Errorf("read the analysis of review %s: %w", review.ID, driver.Classify(err))
	}
	h.analysisRules.add(kept.Blob, rules)
	return rules < patterns.Rules, nil
}
