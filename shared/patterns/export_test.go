package patterns

import "io"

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
			data[0] = rules + 1
		}
		other.emit(p.tag, data)
	}
	return join(other.parts), nil
}
