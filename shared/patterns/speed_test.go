package patterns_test

import (
	"os"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/testkit/patchtest"
)

// BenchmarkAnalyse analyses the archive that QUIRE_ARCHIVE names, for profiling.
func BenchmarkAnalyse(b *testing.B) {
	packed, err := os.ReadFile(os.Getenv("QUIRE_ARCHIVE"))
	if err != nil {
		b.Skip("set QUIRE_ARCHIVE to an archive: ", err)
	}
	review := native.Open(patchtest.Source(packed))
	b.ReportAllocs()
	for b.Loop() {
		must(review.Analyse(b.Context(), "", driver.Watch{}))
	}
}
