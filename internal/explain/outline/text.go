package outline

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/quire-review/quire/internal/terminal"
)

// These bound what the text has of the symbols to check first.
const firstShown, usesShown = 10, 3

// WriteText writes the outline for a person.
func (o *Outline) WriteText(w io.Writer) error {
	out := bufio.NewWriter(w)
	line := func(format string, args ...any) { fmt.Fprintln(out, terminal.Line(fmt.Sprintf(format, args...))) }
	line("%s changed.", several(len(o.Symbols), "symbol"))
	o.writeFirst(line)
	o.writeFiles(line)
	if len(o.Notes) > 0 {
		line("")
	}
	for _, note := range o.Notes {
		line("%s", note)
	}
	return out.Flush()
}

type lineWriter func(format string, args ...any)

// writeFirst lists all that have stale uses, and the first few of each other concern.
func (o *Outline) writeFirst(line lineWriter) {
	for _, concern := range Concerns {
		symbols := o.Concerning(concern)
		if len(symbols) > 0 {
			line("")
			line("%s:", concern.Title)
		}
		for n, s := range symbols {
			if n == firstShown && concern.Attention != StaleUses {
				line("  … and %d more, which --json lists", len(symbols)-n)
				break
			}
			s.writeConcern(line)
		}
	}
}

func (s *Symbol) writeConcern(line lineWriter) {
	if s.Attention == Untested {
		line("  %s:%d  %s  %s", s.Path, s.Line, s.Title(), several(s.Lines, "line"))
		return
	}
	line("  %s:%d  %s  %s", s.Path, s.Line, s.Title(), s.Reason)
	for _, use := range s.UsesToCheck(usesShown) {
		line("      %s:%d  %s", use.Path, use.Line, use.Text)
	}
}

func (o *Outline) writeFiles(line lineWriter) {
	byFile := o.ByFile()
	for _, group := range o.Groups() {
		line("")
		line("%s:", group.Title)
		for _, entry := range group.Files {
			if entry.Reason == "" {
				line("  %s", entry.Path)
			} else {
				line("  %s  (%s)", entry.Path, entry.Reason)
			}
			for _, s := range byFile[entry.File] {
				s.write(line)
			}
		}
	}
}

func (s *Symbol) write(line lineWriter) {
	line("    %-9s  %-8s  %s:%d%s", s.Change, s.Kind, s.Title(), s.Line, strings.TrimSuffix("  "+s.Origin, "  "))
	if s.Change == Signature {
		line("        - %s", s.Before)
		line("        + %s", s.After)
	}
}
