package access

import (
	"github.com/labstack/echo/v4/middleware"
	"golang.org/x/time/rate"

	"github.com/quire-review/quire/internal/model"
)

// burstSeconds is how many seconds' worth of requests a token may save up.
const burstSeconds = 10

// rateLimit gives each token a bucket of requests, which its sessions share. An idle token's bucket is forgotten
// after three minutes, when it is long full.
type rateLimit struct {
	perSecond int // 0 means no limit
	buckets   *middleware.RateLimiterMemoryStore
}

func newRateLimit(perSecond int) rateLimit {
	config := middleware.RateLimiterMemoryStoreConfig{Rate: rate.Limit(perSecond), Burst: perSecond * burstSeconds}
	return rateLimit{perSecond: perSecond, buckets: middleware.NewRateLimiterMemoryStoreWithConfig(config)}
}

// spend counts one request, or refuses it.
func (l rateLimit) spend(caller model.Caller) error {
	if l.perSecond == 0 || caller.IsOwner() {
		return nil
	}
	if allowed, err := l.buckets.Allow(caller.ID); allowed || err != nil {
		return err
	}
	return model.Errorf(model.CodeRateLimited,
		"this token is past its limit of requests, %d a second; try again shortly", l.perSecond)
}
