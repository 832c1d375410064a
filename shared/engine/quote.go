package engine

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

const (
	maxQuotedLines = 500
	maxQuotedBytes = 1000 // of one line
)

// rangeTooLong is a bad request whose message is worded for the person who chose this many lines.
type rangeTooLong int64

func (lines rangeTooLong) Error() string {
	const words = "a comment covers at most %d lines, not %d; comment on the whole file instead"
	return fmt.Sprintf(words, maxQuotedLines, int64(lines))
}

func (rangeTooLong) Unwrap() error { return errBadRequest }

// CheckQuote refuses the lines from first to last, both included, if they are too many for one comment.
func CheckQuote(first, last int64) error {
	if last-first >= maxQuotedLines {
		return rangeTooLong(last - first + 1)
	}
	return nil
}

// quote answers as lines does, with each text passed through QuoteLine.
func (e *Engine) quote(r *request, f *openFile) error {
	if err := CheckQuote(r.number("from"), r.number("to")-1); err != nil {
		return err
	}
	return e.listLines(r, f, true)
}

// QuoteLine returns a line as a comment keeps it: a long one is cut at a character, and says how much is missing.
// The text and the size are as lines gives them. A host that has read the lines needs no other call to quote them.
func QuoteLine(text string, size int64) string {
	// Invalid bytes are replaced first, as JSON will replace them, so that the limit holds for what is stored.
	text = strings.TrimSuffix(string([]rune(text)), "\r")
	if len(text) <= maxQuotedBytes {
		return text
	}
	end := maxQuotedBytes
	for !utf8.RuneStart(text[end]) {
		end--
	}
	return fmt.Sprintf("%s… [%d more bytes]", text[:end], max(size, int64(len(text)))-int64(end))
}
