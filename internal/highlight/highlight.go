// Package highlight adds syntax colour to the engine's row HTML. The server runs it natively, and the browser as wasm.
package highlight

import (
	"context"
	"strings"

	"github.com/alecthomas/chroma/v2"
)

// Rows returns row HTML of either layout with spans around the tokens of its first limit rows. Nothing else changes.
// The rows stay plain if no language is known for the path, if its lexer fails, or if ctx ends first.
func Rows(ctx context.Context, path, html string, limit int) (coloured string) {
	lexer := lexerFor(path)
	if lexer == nil {
		return html
	}
	defer func() {
		if recover() != nil { // chroma panics where a lexer's rules do not fit together
			coloured = html
		}
	}()
	hunks := hunksOf(html, limit)
	for _, hunk := range hunks {
		for _, side := range []side{oldSide, newSide} {
			if classify(ctx, lexer, hunk, side) != nil {
				return html
			}
		}
	}
	var out strings.Builder
	done := 0
	for _, hunk := range hunks {
		for _, line := range hunk {
			done = line.paint(&out, html, done)
		}
	}
	return out.String() + html[done:]
}

// classify lexes one side of a hunk. A line of both sides takes the new side's classes.
func classify(ctx context.Context, lexer chroma.Lexer, hunk []*line, of side) error {
	var source strings.Builder
	wanted := false
	for _, line := range hunk {
		if line.sides&of != 0 {
			source.Write(line.text)
			source.WriteByte('\n')
			wanted = wanted || line.sides == of || of == newSide
		}
	}
	if !wanted {
		return nil
	}
	classes, err := classesOf(ctx, lexer, source.String())
	if classes == nil {
		return err
	}
	for _, line := range hunk {
		if line.sides&of != 0 {
			line.classes, classes = classes[:len(line.text)], classes[len(line.text)+1:]
		}
	}
	return nil
}

// classesOf returns the class of each byte. It stops at a token that is not the source's own text.
func classesOf(ctx context.Context, lexer chroma.Lexer, source string) ([]class, error) {
	next, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, source)
	if err != nil {
		return nil, err
	}
	classes := make([]class, len(source))
	at := 0
	for token := next(); token != chroma.EOF && strings.HasPrefix(source[at:], token.Value); token = next() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for class, end := classOf(token.Type), at+len(token.Value); at < end; at++ {
			classes[at] = class
		}
	}
	return classes, nil
}

// A class is the letter that follows "t" in a class of static/src/style/colour.css, or plain.
type class byte

const plain class = 0

func classOf(t chroma.TokenType) class {
	switch {
	case t == chroma.KeywordType, t == chroma.NameClass, t == chroma.NameException, t == chroma.NameAttribute:
		return 't'
	case t == chroma.KeywordConstant, t == chroma.NameConstant, t == chroma.NameEntity, t == chroma.LiteralStringEscape,
		t == chroma.LiteralDate, t.InSubCategory(chroma.LiteralNumber):
		return 'n'
	case t == chroma.CommentPreprocFile, t.InSubCategory(chroma.LiteralString):
		return 's'
	case t.InCategory(chroma.Keyword), t == chroma.OperatorWord, t == chroma.CommentPreproc:
		return 'k'
	case t.InCategory(chroma.Comment):
		return 'c'
	case t == chroma.NameFunction, t == chroma.NameFunctionMagic, t == chroma.NameBuiltin, t == chroma.NameDecorator,
		t == chroma.NameTag, t == chroma.GenericHeading, t == chroma.GenericSubheading:
		return 'f'
	}
	return plain
}
