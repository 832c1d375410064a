package patterns

import (
	"io"
	"testing"
)

// WithOtherRules returns an analysis that says that another release made it.
func WithOtherRules(analysis *io.SectionReader) (*io.SectionReader, error) {
	s, err := openSection(analysis)
	if err != nil {
		return nil, err
	}
	var other tally
	for _, p := range s.parts {
		data, err := s.read(p)
		if err != nil {
			return nil, err
		}
		if p.tag == summaryTag {
			data[0] = Rules + 1
		}
		other.emit(p.tag, data)
	}
	return join(other.parts), nil
}

// UseSmallBatches ends a batch after each MiB of patch, for one test that does not run in parallel.
func UseSmallBatches(t *testing.T) {
	usual := batchWeight
	batchWeight = 1
	t.Cleanup(func() { batchWeight = usual })
}
