package diff

import "strings"

// gitPath drops the prefixes from the two names in a header of git, which need not end in a slash.
func gitPath(oldName, newName string) string {
	shared := sharedBytes(oldName, newName)
	prefixes := oldName[:len(oldName)-len(shared)] + newName[:len(newName)-len(shared)]
	if prefixes == "" || strings.Contains(prefixes, "/") {
		return commonPath(oldName, newName)
	}
	top, _, nested := strings.Cut(shared, "/")
	if i := strings.IndexAny(top, ":=_"); i >= 0 && i+1 < len(shared) && shared[i+1] != '/' {
		return shared[i+1:]
	}
	if !nested && shared != "" && shared[0] != '.' {
		return shared
	}
	return commonPath(oldName, newName)
}

// splitNames parts the two names of a "diff --git" line, in which blanks are not quoted.
func splitNames(names, oldName, newName string) (string, string) {
	// The first name would end in a blank too.
	if trimmed := strings.TrimRight(names, " "); !strings.Contains(trimmed, "  ") {
		names = trimmed
	}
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
	return splitAtBest(names, " ")
}

// splitAtBest picks the separator that leaves the longest path on both sides.
func splitAtBest(names, separator string) (first, second string) {
	first, second = devNull, names
	if before, after, found := strings.Cut(names, separator+"b/"); found {
		first, second = before, "b/"+after
	} else if before, after, found := strings.Cut(names, separator); found &&
		(separator != " " || !strings.Contains(after, " ")) {
		first, second = before, after
	}
	best := 0
	for i := range min(len(names), 2*MaxPathBytes) {
		if !strings.HasPrefix(names[i:], separator) {
			continue
		}
		before, after := names[:i], names[i+len(separator):]
		shared := len(sharedBytes(before, after))
		if shared > best && (sharedTail(before, after) != "" || !strings.Contains(names, "/")) {
			first, second, best = before, after, shared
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

func sharedBytes(a, b string) string {
	n := 0
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return a[len(a)-n:]
}

// sharedTail returns the most whole path elements that end both names.
func sharedTail(a, b string) string {
	tail := sharedBytes(a, b)
	startsElement := func(name string) bool { return len(tail) == len(name) || name[len(name)-1-len(tail)] == '/' }
	if startsElement(a) && startsElement(b) {
		return tail
	}
	_, tail, _ = strings.Cut(tail, "/")
	return tail
}
