package access

import (
	"strconv"
	"testing"
	"time"

	"github.com/quire-review/quire/internal/model"
)

func TestRateLimitKeepsFewBucketsAndForgetsIdleOnesFirst(t *testing.T) {
	limit, start := newRateLimit(1), time.Now()
	visit := func(from, to int, now time.Time) {
		for i := from; i < to; i++ {
			_ = limit.spend(model.Caller{ID: strconv.Itoa(i)}, now)
		}
	}
	visit(1, maxBuckets, start)
	busy, later := model.Caller{ID: "busy"}, start.Add(time.Minute)
	for range burstSeconds {
		_ = limit.spend(busy, later)
	}
	if visit(0, 1, later); limit.spend(busy, later) == nil {
		t.Error("making room forgot a token that is at its limit")
	}
	if visit(0, 3*maxBuckets, later); len(limit.buckets) > maxBuckets {
		t.Errorf("got %d buckets", len(limit.buckets))
	}
}
