package access

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/quire-review/quire/internal/model"
)

func TestRateLimit(t *testing.T) {
	t.Parallel()
	guest, other := model.Caller{ID: "a", Role: model.RoleRead}, model.Caller{ID: "b", Role: model.RoleRead}
	const tries = 1000
	admitted := func(t *testing.T, limit rateLimit, caller model.Caller) (n int) {
		for range tries {
			if err := limit.spend(caller); err == nil {
				n++
			} else if !model.HasCode(err, model.CodeRateLimited) {
				t.Fatalf("got %v, want rate_limited", err)
			}
		}
		return n
	}
	for _, test := range []struct {
		name      string
		perSecond int
		pause     time.Duration // after guest has spent all that it may
		caller    model.Caller
		want      int
	}{
		{"a spent token gets nothing", 3, 0, guest, 0},
		{"a spent token earns its rate", 3, 2 * time.Second, guest, 6},
		{"a token saves up ten seconds' worth", 3, time.Hour, guest, 30},
		{"another token has its own bucket", 3, 0, other, 30},
		{"the owner has no limit", 3, 0, model.Owner, tries},
		{"a rate of 0 lifts the limit", 0, 0, guest, tries},
	} {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				limit := newRateLimit(test.perSecond)
				admitted(t, limit, guest)
				time.Sleep(test.pause)
				if got := admitted(t, limit, test.caller); got != test.want {
					t.Errorf("admitted %d requests, want %d", got, test.want)
				}
			})
		})
	}
}
