package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

func findOracle() (string, error) {
	folder := os.Getenv("QUIRE_REFERENCE")
	if folder == "" {
		return "", nil
	}
	oracle := filepath.Join(folder, "letagents", "oracle.mjs")
	if _, err := os.Stat(oracle); err != nil {
		return "", fmt.Errorf("QUIRE_REFERENCE: %w", err)
	}
	return oracle, nil
}

// letagents is a trial of an oracle command. Its time is the oracle's own clock, named by the
// field, which leaves out the start of Node. Without an oracle it measures nothing.
func (b *bench) letagents(clock string, args ...string) trial {
	return func() (figures, error) {
		if b.oracle == "" {
			return nil, nil
		}
		out, got, err := b.metered(append([]string{"node", b.oracle}, args...)...)
		if err != nil {
			return nil, err
		}
		var answer map[string]any
		err = json.Unmarshal(out, &answer)
		ms, ok := answer[clock].(float64)
		if err != nil || !ok {
			return nil, fmt.Errorf("the oracle printed no %s: %.200q", clock, out)
		}
		got[elapsed] = ms
		if size, ok := answer["bytes"].(float64); ok {
			got[archiveSize] = size
		}
		return got, nil
	}
}

func (b *bench) letagentsArchive(review stored) string {
	return filepath.Join(b.scratch, review.Name+".letagents")
}

func (b *bench) letagentsEncode(review stored) trial {
	return b.letagents("encode_ms", "archive", review.File, b.letagentsArchive(review))
}

func (b *bench) letagentsOpen(review stored) trial {
	archive := b.letagentsArchive(review)
	return func() (figures, error) {
		if _, err := os.Stat(archive); err != nil {
			if _, err := b.letagentsEncode(review)(); err != nil {
				return nil, err
			}
		}
		return b.letagents("first_page_ms", "open", archive)()
	}
}
