package hub_test

import (
	"context"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/hub/datadir"
)

func TestAnOutageIsLoggedOnceWhileLookingForReviews(t *testing.T) {
	var log strings.Builder
	config := hub.Config{Log: slog.New(slog.NewTextHandler(&log, nil))}
	h, err := datadir.Dir(t.TempDir()).OpenHub(t.Context(), datadir.Stores{}, config)
	if err != nil {
		t.Fatal(err)
	}
	if err := h.Close(); err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		h.AnalysePublished(ctx, 0)
	})
	if lines := strings.Count(log.String(), "\n"); lines != 1 {
		t.Errorf("got %d lines in a minute, want 1", lines)
	}
}
