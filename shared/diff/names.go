package diff

import "strings"

const devNull = "/dev/null"

// resolveNames sets the file's paths and, where only the names tell, its status.
func (h *header) resolveNames() {
	oldName, newName := nameOf(h.oldName), nameOf(h.newName)
	switch {
	case h.Status != Modified:
	case oldName == devNull:
		h.Status = Added
	case newName == devNull:
		h.Status = Deleted
	}
	switch {
	case h.Path != "" && h.PreviousPath != "":
		h.Path, h.PreviousPath = unquote(h.Path), unquote(h.PreviousPath)
	case h.combined:
		h.Path = unquote(h.names)
	case h.git:
		h.Path, h.PreviousPath = commonPath(splitNames(h.names, oldName, newName)), unquote(h.PreviousPath)
	default:
		h.Path = commonPath(oldName, newName)
	}
	if h.Path == "" {
		h.Path = unnamed
	}
}

// nameOf returns the name in the rest of a "---" or "+++" line. A tab ends it: diff puts a time there,
// and git adds one to a name with a blank.
func nameOf(field string) string {
	name, _, _ := strings.Cut(field, "\t")
	return unquote(name)
}

// nameOneFile reports whether a "---" and a "+++" line could be the two sides of one file.
func nameOneFile(oldLine, newLine []byte) bool {
	oldName, newName := nameOf(string(oldLine[len("--- "):])), nameOf(string(newLine[len("+++ "):]))
	return oldName == devNull || newName == devNull || sharedTail(oldName, newName) != ""
}

// splitNames parts the two names of a "diff --git" line, in which blanks are not quoted.
func splitNames(names, oldName, newName string) (string, string) {
	if first, rest, ok := cutQuoted(names); ok {
		return first, unquote(strings.TrimPrefix(rest, " "))
	}
	if first, second, ok := strings.Cut(names, ` "`); ok {
		return first, unquote(`"` + second)
	}
	if rest, ok := strings.CutPrefix(names, oldName+" "); ok && oldName != "" {
		return oldName, rest
	}
	if rest, ok := strings.CutSuffix(names, " "+newName); ok && newName != "" {
		return rest, newName
	}
	if oldName != "" && newName != "" {
		return oldName, newName
	}
	return splitAtBestBlank(names)
}

// splitAtBestBlank picks the blank that leaves the longest path on both sides.
func splitAtBestBlank(names string) (first, second string) {
	first, second = devNull, names
	if before, after, found := strings.Cut(names, " b/"); found {
		first, second = before, "b/"+after
	}
	best := 0
	for i := range min(len(names), 2*MaxPathBytes) {
		if names[i] != ' ' {
			continue
		}
		if shared := len(sharedTail(names[:i], names[i+1:])); shared > best {
			first, second, best = names[:i], names[i+1:], shared
		}
	}
	return first, second
}

// commonPath drops the prefixes from the two names of one file.
func commonPath(oldName, newName string) string {
	if newName == devNull {
		return strings.TrimPrefix(oldName, "a/")
	}
	if shared := sharedTail(oldName, newName); shared != "" && oldName != devNull {
		return shared
	}
	if oldName == devNull || strings.HasPrefix(oldName, "a/") {
		return strings.TrimPrefix(newName, "b/")
	}
	return newName
}

// sharedTail returns the most whole path elements that end both names.
func sharedTail(a, b string) string {
	n := 0
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	startsElement := func(name string) bool { return n == len(name) || name[len(name)-1-n] == '/' }
	tail := a[len(a)-n:]
	if startsElement(a) && startsElement(b) {
		return tail
	}
	_, tail, _ = strings.Cut(tail, "/")
	return tail
}

func unquote(name string) string {
	if text, rest, ok := cutQuoted(name); ok && rest == "" {
		return text
	}
	return name
}

// cutQuoted reads a name in C quotes from the start of s. Unlike strconv it keeps bytes that are not UTF-8.
func cutQuoted(s string) (name, rest string, ok bool) {
	const escapes, escaped = "abtnvfr", "\a\b\t\n\v\f\r"
	if !strings.HasPrefix(s, `"`) {
		return "", s, false
	}
	var text []byte
	for i := 1; i < len(s); i++ {
		b := s[i]
		switch {
		case b == '"':
			return string(text), s[i+1:], true
		case b != '\\' || i+1 == len(s):
		case i+3 < len(s) && s[i+1]-'0' < 4 && s[i+2]-'0' < 8 && s[i+3]-'0' < 8:
			b = (s[i+1]-'0')<<6 | (s[i+2]-'0')<<3 | (s[i+3] - '0')
			i += 3
		default:
			i++
			if b = s[i]; strings.IndexByte(escapes, b) >= 0 {
				b = escaped[strings.IndexByte(escapes, b)]
			}
		}
		text = append(text, b)
	}
	return "", s, false
}
