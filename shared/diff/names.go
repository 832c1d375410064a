package diff

import "strings"

const devNull = "/dev/null"

// resolveNames sets the file's paths and, where only the names tell, its status.
func (h *header) resolveNames(compared *folders) {
	oldName, newName := nameOf(h.oldName), nameOf(h.newName)
	switch {
	case h.Status != Modified:
	case oldName == devNull || isAbsent(h.oldName, h.ranges == nil || h.ranges.before == 0 && h.ranges.oldLines == 0):
		h.Status = Added
	case newName == devNull || isAbsent(h.newName, h.ranges == nil || h.ranges.after == 0 && h.ranges.newLines == 0):
		h.Status = Deleted
	}
	switch {
	case h.Path != "" && h.PreviousPath != "":
		h.Path, h.PreviousPath = unquote(h.Path), unquote(h.PreviousPath)
	case h.combined:
		h.Path = unquote(h.names)
	case h.git:
		h.Path, h.PreviousPath = gitPath(splitNames(h.names, oldName, newName)), unquote(h.PreviousPath)
	case h.index != "" && oldName == "" && newName == "":
		h.resolveIndex()
	default:
		h.Path = h.plainPath(oldName, newName, compared)
	}
	if h.Path == "" {
		h.Path = unnamed
	}
}

// isAbsent reports whether the label after a name says that there is no such file: svn writes that in words, and
// diff -N writes the epoch, in any zone. A real file may have that time too, but then it has lines.
func isAbsent(field string, empty bool) bool {
	label := field[len(withoutLabel(strings.SplitN(field, "\t", 2)[0])):]
	has := func(text string) bool { return strings.Contains(label, text) }
	epoch := has("1970-01-01 ") || has("1969-12-31 ") ||
		(has("Jan  1 ") || has("Jan 01 ")) && has(" 1970") || has("Dec 31 ") && has(" 1969")
	return has("(nonexistent)") || empty && (epoch || has("(revision 0)"))
}

// resolveIndex reads an "Index:" line of svn that no names follow.
func (h *header) resolveIndex() {
	h.Path = h.index
	if path, found := strings.CutSuffix(h.index, " (deleted)"); found {
		h.Path, h.Status = path, Deleted
	} else if path, found := strings.CutSuffix(h.index, " (added)"); found {
		h.Path, h.Status = path, Added
	} else if !h.Binary {
		h.Status = Unknown
	}
	if !h.Binary {
		h.Omitted = "svn names it without a diff: it is empty, was copied, or its lines were left out"
	}
}

// plainPath drops the two compared folders. A file on one side only has just one name to go by.
func (h *header) plainPath(oldName, newName string, compared *folders) string {
	if oldName != devNull && newName != devNull {
		path := commonPath(oldName, newName)
		compared.learn(oldName, newName, path)
		return path
	}
	name, folder := newName, compared.after
	if newName == devNull {
		name, folder = oldName, compared.before
	}
	top, below, nested := strings.Cut(name, "/")
	switch {
	case compared.known && strings.HasPrefix(name, folder):
		return name[len(folder):]
	case nested && (strings.HasSuffix(top, ".orig") || h.index == name && !strings.Contains(h.oldName+h.newName, "(")):
		return below // quilt's form
	}
	return commonPath(oldName, newName)
}

// nameOf returns the name in the rest of a "---" or "+++" line. A tab ends it: diff puts a time there,
// and git adds one to a name with a blank.
func nameOf(field string) string {
	name, _, tabbed := strings.Cut(field, "\t")
	if !tabbed { // pasting turns the tab into blanks, and may add some
		name = withoutLabel(strings.TrimRight(name, " "))
	}
	return unquote(name)
}

// withoutLabel cuts a name before blanks and a date such as 2001-02-03, or a label of svn.
func withoutLabel(field string) string {
	for i := strings.IndexByte(field, ' '); 0 < i && i < len(field); i++ {
		rest := field[i+1:]
		isDate := len(rest) > 18 && rest[4] == '-' && rest[7] == '-' && rest[13] == ':' &&
			strings.Trim(rest[:19], "0123456789-: ") == ""
		isLabel := rest == "(working copy)" || rest == "(nonexistent)" || strings.HasPrefix(rest, "(revision ")
		if field[i] == ' ' && (isDate || isLabel) {
			return strings.TrimRight(field[:i], " ")
		}
	}
	return field
}

// nameOneFile reports whether a "---" and a "+++" line could be the two sides of one file.
func nameOneFile(oldLine, newLine []byte) bool {
	oldName, newName := nameOf(string(oldLine[len("--- "):])), nameOf(string(newLine[len("+++ "):]))
	return oldName == devNull || newName == devNull || sharedTail(oldName, newName) != ""
}
