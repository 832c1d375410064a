package syntax

import (
	"bytes"
	"context"
	"sync"
)

// A side is one text, read without regard to the other. It does not change once it is made.
type side struct {
	stream  []byte
	imports []importEntry
	symbols []Symbol
	skipped Reason
}

// A workspace is the memory that reading a text needs, kept for the next.
type workspace struct {
	tree   tree
	writer writer
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func readSide(ctx context.Context, g *grammar, source []byte) (s side, err error) {
	// Some languages end a line at a lone CR, or the file at a NUL, where their grammars do not.
	if bytes.IndexByte(source, '\r') >= 0 || bytes.IndexByte(source, 0) >= 0 {
		return side{skipped: SyntaxError}, nil
	}
	// The rules expect the shapes of valid code. A tree that surprises them costs its file, not the process.
	defer func() {
		if recover() != nil {
			s, err = side{skipped: TooComplex}, nil
		}
	}()
	space := workspaces.Get().(*workspace)
	defer workspaces.Put(space)
	t, w := &space.tree, &space.writer

	if err := g.parse(ctx, source, t); err != nil {
		return side{}, err
	}
	if t.skipped == 0 {
		t.applyRules(t.root)
	}
	if t.skipped != 0 {
		return side{skipped: t.skipped}, nil
	}
	w.writeTree(t)
	if len(w.imports) > maxImports {
		return side{skipped: TooComplex}, nil
	}
	return side{stream: bytes.Clone(w.stream), imports: w.imports, symbols: findSymbols(t, w.stream)}, nil
}
