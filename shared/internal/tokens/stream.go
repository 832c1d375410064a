package tokens

import "encoding/binary"

// An openNode is a node of which the end has not been read.
type openNode struct {
	index int
	// opener is the token before a block's first statement, once hasStatement is set.
	opener       int32
	hasStatement bool
}

// A streamReader reads what a parser made of a text. docs/internals/engine.md describes the events.
type streamReader struct {
	lexer
	stream   []byte
	bad      bool
	previous byte // the event before this one

	open []openNode
	// unstarted is how many of the latest nodes still lack a token, and startsStatement says that the next token starts
	// one.
	unstarted       int
	startsStatement bool
	latest          int32 // the latest token outside comments
}

// ReadStream gives a text its tokens and its tree. It reports false, and leaves the text without tokens, if the stream
// does not fit it.
func ReadStream(t *Text, stream []byte, language *Language, dictionary *Dictionary) bool {
	r := streamReader{stream: stream, latest: Root}
	r.writer = writer{Text: t, dictionary: dictionary, language: language}
	for len(r.stream) > 0 && !r.bad {
		event := r.stream[0]
		r.stream = r.stream[1:]
		r.read(event)
		r.previous = event
	}
	if r.bad || len(r.open) > 0 {
		*t = Text{Lines: t.Lines}
		return false
	}
	r.goToLine(len(t.Lines) - 1)
	t.Parsed = true
	return true
}

func (r *streamReader) number() int {
	value, size := binary.Uvarint(r.stream)
	if size <= 0 || value > 1<<30 {
		r.bad = true
		return 0
	}
	r.stream = r.stream[size:]
	return int(value)
}

func (r *streamReader) read(event byte) {
	switch event {
	case '(', '{':
		r.open = append(r.open, openNode{index: len(r.Nodes)})
		r.Nodes = append(r.Nodes, Node{Operator: -1, Kind: uint16(r.number()), Block: event == '{'})
		r.unstarted++
	case ')':
		r.closeNode()
	case ';':
		r.startStatement()
	case 'I', 'F':
		first, last := r.number(), r.number()
		for line := max(first, 1) - 1; line < min(last, len(r.Lines)); line++ {
			r.Lines[line].Reordered = r.Lines[line].Reordered || event == 'I'
			r.Lines[line].Misplaced = r.Lines[line].Misplaced || event == 'F'
		}
	default:
		r.readToken(event)
	}
}

func (r *streamReader) closeNode() {
	if len(r.open) == 0 {
		r.bad = true
		return
	}
	closed := r.open[len(r.open)-1]
	r.open = r.open[:len(r.open)-1]
	if r.unstarted > 0 {
		r.Nodes = r.Nodes[:closed.index]
		r.unstarted--
		return
	}
	r.Nodes[closed.index].Last = r.latest
}

func (r *streamReader) startStatement() {
	if len(r.open) == 0 {
		r.bad = true
		return
	}
	block := &r.open[len(r.open)-1]
	if !block.hasStatement {
		block.opener, block.hasStatement = r.latest, true
	}
	if len(r.open) == 1 {
		block.opener = Root
	}
	if r.startsStatement { // the one before had no token
		r.Statements = r.Statements[:len(r.Statements)-1]
	}
	r.Statements = append(r.Statements, Statement{First: int32(len(r.IDs)), Block: block.opener})
	r.startsStatement = true
}

func (r *streamReader) goToLine(line int) {
	for r.line < line {
		r.line++
		r.Lines[r.line].First = int32(len(r.IDs))
	}
}

func (r *streamReader) readToken(event byte) {
	place, size := r.number(), r.number()
	line := place>>1 - 1
	if r.bad || size > len(r.stream) || line < r.line || line >= len(r.Lines) {
		r.bad = true
		return
	}
	text := r.stream[:size]
	r.stream, r.spaced = r.stream[size:], place&1 != 0
	r.goToLine(line)
	first := len(r.IDs)
	switch event {
	case 'M', 'N':
		r.addComment(text, event == 'M')
		return
	case 'T', 'O':
		r.addLeaf(text)
	case 'Q':
		if r.previous == 'E' { // with a node or a statement between them, two strings are not one
			r.openString(text)
		} else {
			r.addText(text, Quote)
		}
	case 'S':
		r.addValue(text)
	case 'E':
		r.addText(text, Quote)
	case 'L':
		r.code(text, 0)
	default:
		r.bad = true
	}
	r.noteTokens(first, event == 'O')
}

func (r *streamReader) addLeaf(text []byte) {
	switch {
	case len(text) == 0:
	case byteKinds[text[0]] == letterByte:
		r.add(r.dictionary.word(text, Name))
	case len(text) > 1 && (text[0] == '$' || text[0] == '@' || text[0] == '#') && byteKinds[text[1]] == letterByte:
		r.addText(text, Name)
	default:
		r.addText(text, Sign)
	}
}

// noteTokens makes the code from a token on part of the open nodes.
func (r *streamReader) noteTokens(first int, own bool) {
	if len(r.IDs) <= first {
		r.latest = min(r.latest, int32(len(r.IDs)-1))
		return
	}
	for ; r.unstarted > 0; r.unstarted-- {
		r.Nodes[len(r.Nodes)-r.unstarted].First = int32(first)
	}
	if r.startsStatement {
		r.Statements[len(r.Statements)-1].First, r.startsStatement = int32(first), false
	}
	if own && len(r.open) > 0 {
		if node := &r.Nodes[r.open[len(r.open)-1].index]; node.Operator < 0 {
			node.Operator = int32(first)
		}
	}
	r.latest = int32(len(r.IDs) - 1)
}
