package syntax

import "encoding/binary"

// The letters of events.
const (
	nameEvent         = 'T'
	operatorEvent     = 'O'
	quoteEvent        = 'Q'
	pieceEvent        = 'S'
	endQuoteEvent     = 'E'
	commentEvent      = 'M'
	commentLineEvent  = 'N'
	rawLineEvent      = 'L'
	openEvent         = '('
	openBlockEvent    = '{'
	closeEvent        = ')'
	statementEvent    = ';'
	sortedImportEvent = 'I'
	movedImportEvent  = 'F'
)

// An event is read back from a stream that this package wrote.
type event struct {
	letter byte
	first  uint64 // a token's line<<1|spaced, a node's kind, or an import's first line
	last   uint64 // an import's last line
	text   []byte // nil for what is no token
}

func (e event) isComment() bool { return e.letter == commentEvent || e.letter == commentLineEvent }

// nextEvent returns the first event of a stream, and the rest.
func nextEvent(stream []byte) (e event, rest []byte) {
	e.letter, rest = stream[0], stream[1:]
	switch e.letter {
	case closeEvent, statementEvent:
	case openEvent, openBlockEvent:
		e.first, rest = nextNumber(rest)
	case sortedImportEvent, movedImportEvent:
		e.first, rest = nextNumber(rest)
		e.last, rest = nextNumber(rest)
	default:
		var size uint64
		e.first, rest = nextNumber(rest)
		size, rest = nextNumber(rest)
		e.text, rest = rest[:size], rest[size:]
	}
	return e, rest
}

func nextNumber(stream []byte) (number uint64, rest []byte) {
	number, size := binary.Uvarint(stream)
	return number, stream[size:]
}
