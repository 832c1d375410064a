package diff

import (
	"bytes"
	"fmt"
	"strings"
)

// foreign is the first sign of a form that is not a unified diff.
type foreign struct {
	name, remedy string
	number       int64
	// changes says that the form holds changed lines, which would be lost beside a unified diff.
	changes bool
}

const wordDiffRemedy = "run git diff again without --word-diff or --color-words"

var errWordDiff = fmt.Errorf("%w: it is a word diff, which has no whole lines; "+wordDiffRemedy, ErrInvalid)

// noteForeign looks at a line of prose.
func (x *Indexer) noteForeign(l *line, text []byte) {
	if x.foreign.changes || len(text) == 0 {
		return
	}
	switch {
	case hasPrefix(text, "***************") && x.belowDashes:
		const remedy = "make it again with diff -u, or convert it with filterdiff --format=unified"
		x.foreign = foreign{"a context diff", remedy, l.number, true}
	case isEditCommand(text):
		x.foreign = foreign{"a diff in the normal, ed or RCS form", "make it again with diff -u", l.number, true}
	case (text[0] == '|' || text[0] == '*') && hasPrefix(bytes.TrimLeft(text, "|*/\\ "), "diff --git "):
		x.foreign = foreign{"a log with a graph beside it", "run git log -p again without --graph", l.number, true}
	case x.foreign.name == "" && isListing(text):
		const name = "only a list of changed files, as --stat writes it"
		x.foreign = foreign{name, "add -p to get the patch", l.number, false}
	}
}

// isEditCommand reports whether text is like "3,4c5", "3a" or "d3 1".
func isEditCommand(text []byte) bool {
	if _, rest, ok := parseNumber(text[1:]); ok && (text[0] == 'a' || text[0] == 'd') && hasPrefix(rest, " ") {
		_, rest, ok = parseNumber(rest[1:])
		return ok && len(rest) == 0
	}
	_, _, rest, ok := parseRange(text)
	if !ok || len(rest) == 0 || strings.IndexByte("acd", rest[0]) < 0 {
		return false
	}
	_, _, after, ok := parseRange(rest[1:])
	return len(rest) == 1 || ok && len(after) == 0
}

// isListing reports whether text is a line of --stat, --shortstat, --numstat, --name-status or --raw.
func isListing(text []byte) bool {
	first, rest, tabbed := bytes.Cut(text, []byte("\t"))
	_, afterNumber, numbered := parseNumber(bytes.TrimLeft(first, " ACDMRT"))
	isTotal := numbered && hasPrefix(afterNumber, " file") && bytes.Contains(text, []byte(" changed"))
	isStatus := len(first) == 1 && strings.IndexByte("ADMT", first[0]) >= 0 || hasPrefix(first, ":100")
	return isStatLine(text) || isTotal || tabbed && len(rest) > 0 && (numbered && len(afterNumber) == 0 || isStatus)
}

// hasWordMarks reports whether text marks a changed word as git diff --word-diff does.
func hasWordMarks(text []byte) bool {
	encloses := func(open, closing string) bool {
		_, rest, found := bytes.Cut(text, []byte(open))
		return found && bytes.Contains(rest, []byte(closing))
	}
	return encloses("[-", "-]") || encloses("{+", "+}") || bytes.Contains(text, []byte("\x1b[m"))
}

// judge refuses input that has turned out to be no unified diff.
func (x *Indexer) judge() {
	hasFiles, f := x.file != nil || x.summary.Files > 0, x.foreign
	refuse := func(reason string) { x.fail(fmt.Errorf("%w: %s", ErrInvalid, reason)) }
	switch {
	case x.unchangedHunks > 0 && !x.sawChange:
		refuse("its hunks have no + or - lines; if it is a word diff, " + wordDiffRemedy)
	case f.changes && !x.sawChange, f.name != "" && !hasFiles:
		refuse(fmt.Sprintf("it is %s (line %d); %s", f.name, f.number, f.remedy))
	case f.changes:
		const warning = "line %d of the patch starts what looks like %s, which is not shown; %s"
		x.addWarning(fmt.Sprintf(warning, f.number, f.name, f.remedy))
	case !hasFiles && x.commits.form != noCommit:
		refuse("it describes a commit or a mail, but holds no diff; with git log add -p, and for a merge -m")
	case !hasFiles && x.sawText:
		refuse(`it has no file header such as "diff --git" or "--- "; make one with git diff or diff -u`)
	}
	x.sawText, x.foreign, x.commits = false, foreign{}, commitReader{}
}
