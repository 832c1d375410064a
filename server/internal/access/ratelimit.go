package access

import (
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/quire-review/quire/internal/model"
)

const (
	// burstSeconds is how many seconds' worth of requests a token may save up.
	burstSeconds = 10
	maxBuckets   = 10_000
)

// rateLimit gives each token a bucket of requests, which its sessions share.
type rateLimit struct {
	perSecond int // 0 means no limit

	mu      sync.Mutex
	buckets map[string]*rate.Limiter // by the token's id
}

func newRateLimit(perSecond int) *rateLimit {
	return &rateLimit{perSecond: perSecond, buckets: map[string]*rate.Limiter{}}
}

// spend counts one request, or refuses it.
func (l *rateLimit) spend(caller model.Caller, now time.Time) error {
	if l.perSecond == 0 || caller.Role == model.RoleOwner || l.bucket(caller.ID, now).AllowN(now, 1) {
		return nil
	}
	return model.Errorf(model.CodeRateLimited, "this token is past its limit of requests, %d a second; try again shortly", l.perSecond)
}

func (l *rateLimit) bucket(token string, now time.Time) *rate.Limiter {
	l.mu.Lock()
	defer l.mu.Unlock()
	bucket := l.buckets[token]
	if bucket == nil {
		if len(l.buckets) >= maxBuckets {
			l.makeRoom(now)
		}
		bucket = rate.NewLimiter(rate.Limit(l.perSecond), l.perSecond*burstSeconds)
		l.buckets[token] = bucket
	}
	return bucket
}

// makeRoom forgets the buckets that are full, which loses nothing. If few are, others start anew too.
func (l *rateLimit) makeRoom(now time.Time) {
	maps.DeleteFunc(l.buckets, func(_ string, bucket *rate.Limiter) bool { return bucket.TokensAt(now) >= float64(bucket.Burst()) })
	maps.DeleteFunc(l.buckets, func(string, *rate.Limiter) bool { return len(l.buckets) > maxBuckets*9/10 })
}
