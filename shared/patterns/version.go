package patterns

import (
	"io"

	"github.com/quire-review/quire/shared/internal/wire"
)

// Rules is the number of this release's rules.
const Rules = rules

// RulesOf returns the number of the rules that made an analysis. It reads nothing else, which later rules may lay out
// in another way.
func RulesOf(stored *io.SectionReader) (number int64, err error) {
	s, err := openSection(stored)
	if err != nil {
		return 0, explain(err)
	}
	data, err := s.Whole(summaryTag)
	if err != nil {
		return 0, explain(err)
	}
	if !wire.Decode(data, func(c *wire.Codec) { c.Int(&number) }) {
		return 0, errDamaged
	}
	return number, nil
}
