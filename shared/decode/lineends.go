package decode

import (
	"bufio"
	"bytes"
	"io"
)

// dropCRs takes one CR off every line of a patch that was saved with CRLF throughout. Where only some lines have one,
// it belongs to the content and stays: no tool ends a header with CR but not the lines below it.
func dropCRs(head []byte, source *bufio.Reader) (io.Reader, error) {
	if len(head) < window { // a last newline may have been added by another program
		head = bytes.TrimRight(head, "\r\n")
	}
	if !bytes.Contains(head, []byte("\n")) && bytes.Contains(head, []byte("\r@@ ")) { // CR alone ends its lines
		return eachLine(source, func(out []byte, p piece) []byte {
			return append(out, bytes.ReplaceAll(p.text, []byte("\r"), []byte("\n"))...)
		}), nil
	}
	if ends := bytes.Count(head, []byte("\n")); ends == 0 || bytes.Count(head, []byte("\r\n")) < ends {
		return nil, nil
	}
	return eachLine(source, func(out []byte, p piece) []byte {
		if text, found := bytes.CutSuffix(p.text, []byte("\r\n")); found {
			out = append(out, text...)
			return append(out, '\n')
		}
		if p.last && p.text[len(p.text)-1] == '\r' { // the final LF was lost
			return append(out, p.text[:len(p.text)-1]...)
		}
		return append(out, p.text...)
	}), nil
}

// unquote takes the same indentation or "> " off every line, where a patch stands in a list or a reply.
func unquote(head []byte, source *bufio.Reader) (io.Reader, error) {
	prefix := quoteOf(head)
	if prefix == nil {
		return nil, nil
	}
	bare := bytes.TrimRight(prefix, " \t")
	return eachLine(source, func(out []byte, p piece) []byte {
		switch {
		case !p.first:
		case bytes.HasPrefix(p.text, prefix):
			p.text = p.text[len(prefix):]
		case bytes.Equal(bytes.TrimRight(p.text, " \t\r\n"), bare):
			p.text = []byte("\n")
		}
		return append(out, p.text...)
	}), nil
}

// quoteOf returns what stands before the first hunk, or nil if any header stands bare. A commit's message may quote a
// patch too, so a log is left alone.
func quoteOf(head []byte) (prefix []byte) {
	for line := range bytes.Lines(head) {
		text := bytes.TrimLeft(line, " \t>")
		startsPatch := isHeader(text) && !starts(text, "--- ") || starts(text, "commit ")
		switch {
		case len(text) == len(line) && startsPatch:
			return nil
		case starts(line, "* commit "), starts(line, "| diff --git "): // git log --graph
			return nil
		case prefix == nil && (starts(text, "@@ -") || starts(text, "diff --git ")):
			prefix = bytes.Clone(line[:len(line)-len(text)])
		}
	}
	return prefix
}
