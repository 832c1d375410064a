package check

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/quire-review/quire/internal/explain"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/patterns"
)

const (
	maxExceptions = 500
	maxLineBytes  = 1000
)

// Exception is a line of the list of exceptions.
type Exception struct {
	Line   int    `json:"line"`
	Reason string `json:"reason"`

	rules   []string
	pattern []string // its parts between slashes
}

// Exceptions is a list of findings that do not fail a check.
type Exceptions []Exception

// ParseExceptions reads lines of the form RULE[,RULE] PATH REASON. name says in errors where the text is from.
func ParseExceptions(name string, text []byte) (list Exceptions, err error) {
	if len(text) > explain.MaxExceptionsBytes {
		return nil, fmt.Errorf("%s is larger than %d KiB", name, explain.MaxExceptionsBytes>>10)
	}
	for i, line := range strings.Split(strings.TrimPrefix(string(text), "\uFEFF"), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		exception, err := parseException(line)
		if err == nil && len(list) == maxExceptions {
			err = fmt.Errorf("the limit is %d exceptions", maxExceptions)
		}
		if err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", name, i+1, err)
		}
		exception.Line = i + 1
		list = append(list, exception)
	}
	return list, nil
}

func parseException(line string) (e Exception, err error) {
	if len(line) > maxLineBytes {
		return e, fmt.Errorf("the limit for a line is %d bytes", maxLineBytes)
	}
	rules, rest := cutWord(line)
	if e.rules, err = ParseRules(rules); err != nil {
		return e, err
	}
	if slices.Contains(e.rules, exceptionsRule) {
		return e, errors.New("a change to the exceptions cannot be excepted")
	}
	pattern, reason := cutWord(rest)
	if quoted, err := strconv.QuotedPrefix(rest); err == nil {
		pattern, _ = strconv.Unquote(quoted) // it has just been checked
		reason = rest[len(quoted):]
	} else if strings.HasPrefix(rest, `"`) {
		return e, errors.New("the path has no closing quote")
	}
	if e.Reason = strings.TrimLeft(reason, "# \t"); e.Reason == "" {
		return e, errors.New("write a rule, a path and a reason, as in: secret testdata/ These keys guard nothing")
	}
	e.pattern = strings.Split(strings.Trim(strings.TrimPrefix(pattern, "./"), "/"), "/")
	for _, part := range e.pattern {
		if _, err := path.Match(part, ""); err != nil || part == "" {
			return e, fmt.Errorf("%.50q is not a pattern for paths", pattern)
		}
	}
	return e, nil
}

func cutWord(text string) (word, rest string) {
	end := strings.IndexAny(text, " \t")
	if end < 0 {
		return text, ""
	}
	return text[:end], strings.TrimSpace(text[end:])
}

func (list Exceptions) find(f *Finding) *Exception {
	if f.Path == "" {
		return nil
	}
	parts := strings.Split(f.Path, "/")
	for i := range list {
		if e := &list[i]; slices.Contains(e.rules, f.Rule) && covers(e.pattern, parts) {
			return e
		}
	}
	return nil
}

// covers reports whether a pattern matches a path, or a folder above it. Only the last ** that it has passed is ever
// tried again, which keeps a pattern with many of them quick.
func covers(pattern, parts []string) bool {
	p, i, retryPattern, retryPart := 0, 0, -1, 0
	for p < len(pattern) {
		if pattern[p] == "**" {
			p++
			retryPattern, retryPart = p, i
			continue
		}
		if i == len(parts) {
			return false
		}
		if matched, _ := path.Match(pattern[p], parts[i]); matched {
			p, i = p+1, i+1
			continue
		}
		if retryPattern < 0 {
			return false
		}
		retryPart++
		p, i = retryPattern, retryPart
	}
	return true
}

// loadExceptions returns those that apply. A bad list excepts nothing, and is an error unless the change replaces it.
// So a bad list cannot be merged, and the change that mends one can.
func (r *Report) loadExceptions(given *Exceptions, hinted []Finding) (list Exceptions, err error) {
	var fault error
	if given != nil {
		list = *given
	} else {
		text, err := r.view.Archive.Extension(explain.ExceptionsName(r.view.Info.Patch))
		if err != nil && !errors.Is(err, diff.ErrNotFound) {
			return nil, err
		}
		list, fault = ParseExceptions(patterns.ExceptionsFile+" at the base", text)
	}
	for _, f := range hinted {
		if f.Rule != exceptionsRule || f.File == nil {
			continue
		}
		text, err := r.newExceptions(*f.File)
		if err != nil {
			return nil, err
		}
		_, fault = ParseExceptions(patterns.ExceptionsFile+" in this change", text)
	}
	if fault != nil {
		r.ExceptionsError = fault.Error()
	}
	return list, nil
}

// newExceptions returns the list after the change, as far as the archive has it.
func (r *Report) newExceptions(index int) ([]byte, error) {
	file, err := r.view.Patch.File(index)
	if err != nil || file.Path != patterns.ExceptionsFile {
		return nil, err
	}
	side, err := r.view.Read(&file, false)
	return side.Text, err
}
