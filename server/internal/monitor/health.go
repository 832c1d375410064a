package monitor

import (
	"context"
	"net/http"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/web"
)

// healthPatience is how long a part may take to answer before it counts as down.
const healthPatience = 2 * time.Second

func (m *Monitor) health(c *web.Context) error {
	ctx, cancel := context.WithTimeout(c.Ctx, healthPatience)
	defer cancel()
	database := m.ping("database", m.hub.PingDatabase)
	blobs := m.ping("blobs", m.hub.PingBlobs)
	var down []string
	if !answers(ctx, database) {
		down = append(down, "database")
	}
	if !answers(ctx, blobs) {
		down = append(down, "blobs")
	}
	if down == nil {
		return c.JSON(http.StatusOK, map[string]any{"status": "ok"})
	}
	c.Response().Header().Set("Retry-After", web.OutageRetryAfter)
	report := map[string]any{"status": "unavailable", "down": down, "error": model.ErrUnavailable}
	return c.JSON(http.StatusServiceUnavailable, report)
}

// ping starts to ask a part. Anyone may check the health, so all who do so at once share one ping.
func (m *Monitor) ping(part string, ask func(context.Context) error) <-chan singleflight.Result {
	return m.pings.DoChan(part, func() (any, error) {
		ctx, cancel := context.WithTimeout(context.Background(), healthPatience)
		defer cancel()
		err := ask(ctx)
		if err != nil {
			m.hub.Log.Warn("a health check failed", "part", part, "error", err)
		}
		return nil, err
	})
}

// answers counts a ping that ended in time, also if the wait for another part has used that time up.
func answers(ctx context.Context, ping <-chan singleflight.Result) bool {
	select {
	case result := <-ping:
		return result.Err == nil
	case <-ctx.Done():
		return len(ping) > 0 && (<-ping).Err == nil
	}
}
