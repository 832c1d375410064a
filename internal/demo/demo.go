// Package demo holds the example that quire --demo shows: a change to an imaginary tide forecast service.
package demo

import (
	_ "embed" // for the patch
	"strings"

	"github.com/quire-review/quire/internal/pack"
	"github.com/quire-review/quire/shared/archive"
)

//go:embed demo.patch
var patch string

// Review returns the example, ready to be packed once.
func Review() pack.Review {
	return pack.Review{
		Manifest: archive.Manifest{
			Title:      "Give each API key its own rate limit",
			Repository: "tides",
			Summary: "One busy client could fill the shared queue and slow everyone down. Each key now has a token bucket, " +
				"a request over the limit gets 429 with Retry-After, and the web client retries.",
		},
		Views: []pack.View{{
			Info:  archive.View{Name: archive.Contribution, State: archive.StateReady, Branch: "rate-limits"},
			Patch: strings.NewReader(patch),
		}},
	}
}
