package main

import (
	"os"
	"path/filepath"
)

func findOracle() string {
	folder := os.Getenv("QUIRE_REFERENCE")
	if folder == "" {
		return ""
	}
	oracle := filepath.Join(folder, "letagents", "oracle.mjs")
	if _, err := os.Stat(oracle); err != nil {
		failf("QUIRE_REFERENCE: %w", err)
	}
	return oracle
}

// letagents runs a command of the oracle. Its time is the oracle's own clock, named by the
// field, which leaves out the start of Node. Without an oracle it measures nothing.
func (b *bench) letagents(clock string, args ...string) figures {
	if b.oracle == "" {
		return nil
	}
	out, got := b.metered(append([]string{"node", b.oracle}, args...)...)
	answer := parseJSON[map[string]any](out)
	ms, ok := answer[clock].(float64)
	if !ok {
		failf("the oracle printed no %s: %.200q", clock, out)
	}
	got[elapsed] = ms
	if size, ok := answer["bytes"].(float64); ok {
		got[archiveSize] = size
	}
	return got
}

func (b *bench) letagentsArchive(review stored) string { return b.path(review.Name + ".letagents") }

func (b *bench) letagentsEncode(review stored) trial {
	return func() figures { return b.letagents("encode_ms", "archive", review.File, b.letagentsArchive(review)) }
}

func (b *bench) letagentsOpen(review stored) trial {
	archive := b.letagentsArchive(review)
	if !exists(archive) {
		b.letagentsEncode(review)()
	}
	return func() figures { return b.letagents("first_page_ms", "open", archive) }
}
