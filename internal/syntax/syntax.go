// Package syntax parses source with tree-sitter under wazero and writes it as a canonical stream of events. Two texts
// that differ only in formatting give the same events, and two that differ in meaning never do. It also lists the
// symbols that a text declares.
// docs/internals/engine.md describes the stream.
package syntax

//go:generate bash ../tools/grammars/build.sh shim modules

import (
	"bytes"
	"context"
	"path"
)

// Reason says why a file has no streams.
type Reason byte

// The reasons. Zero means that the file was read.
const (
	NoGrammar Reason = iota + 1
	SyntaxError
	TooComplex
)

// Result holds the streams of a file's two sides. They may be shared with other callers, and must not be changed.
type Result struct {
	Before, After []byte
	// SymbolsBefore and SymbolsAfter are in the order of the text.
	SymbolsBefore, SymbolsAfter []Symbol
	Skipped                     Reason
}

const maxSourceBytes = 2 << 20

// grammarsByExtension lists the grammars to try, in order.
var grammarsByExtension = map[string][]*grammar{
	".go": {goGrammar, goGrammarForNewValues},
	".js": {javascriptGrammar, tsxGrammar}, ".jsx": {javascriptGrammar, tsxGrammar},
	".mjs": {javascriptGrammar}, ".cjs": {javascriptGrammar},
	".ts": {typescriptGrammar}, ".mts": {typescriptGrammar}, ".cts": {typescriptGrammar},
	".tsx": {tsxGrammar},
	".py":  {pythonGrammar}, ".pyi": {pythonGrammar}, ".pyw": {pythonGrammar},
	".rs":   {rustGrammar},
	".java": {javaGrammar},
	".c":    {cGrammar},
	".h":    {cppGrammar, cGrammar},
	".cc":   {cppGrammar}, ".cpp": {cppGrammar}, ".cxx": {cppGrammar},
	".hh": {cppGrammar}, ".hpp": {cppGrammar}, ".hxx": {cppGrammar},
	".cs": {csharpGrammar},
	".rb": {rubyGrammar}, ".rake": {rubyGrammar}, ".gemspec": {rubyGrammar},
	".json": {jsonGrammar},
}

// Read parses both sides of a file with one grammar, which its path picks. A side that is absent or empty gives an
// empty stream. The error is for a cancelled context or a module that cannot be loaded.
// Read is safe for concurrent use.
func Read(ctx context.Context, name string, before, after []byte) (Result, error) {
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	grammars := grammarsByExtension[path.Ext(name)]
	if grammars == nil {
		return Result{Skipped: NoGrammar}, nil
	}
	before, after = clean(before), clean(after)
	if max(len(before), len(after)) > maxSourceBytes {
		return Result{Skipped: TooComplex}, nil
	}
	for _, g := range grammars {
		result, err := readBoth(ctx, g, before, after)
		if err != nil || result.Skipped != SyntaxError {
			return result, err
		}
	}
	return Result{Skipped: SyntaxError}, nil
}

// clean drops a byte order mark, and the CR before each LF.
func clean(source []byte) []byte {
	source = bytes.TrimPrefix(source, []byte("\uFEFF"))
	if bytes.IndexByte(source, '\r') < 0 {
		return source
	}
	return bytes.ReplaceAll(source, []byte("\r\n"), []byte("\n"))
}

func readBoth(ctx context.Context, g *grammar, before, after []byte) (Result, error) {
	var sides [2]side
	for i, source := range [][]byte{before, after} {
		s, err := readCached(ctx, g, source)
		if err != nil || s.skipped != 0 {
			return Result{Skipped: s.skipped}, err
		}
		sides[i] = s
	}
	result := compareImports(sides[0], sides[1])
	result.SymbolsBefore, result.SymbolsAfter = sides[0].symbols, sides[1].symbols
	return result, nil
}
