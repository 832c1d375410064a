package diff

import "strings"

// maxUnplaced bounds the notices that wait for the two folders to be known.
const maxUnplaced = 100_000

// folders are the two that diff -r or quilt compared, each with its slash. They are learnt from the files.
type folders struct {
	before, after string
	known         bool
	// unplaced has the paths of "Only in" lines that came before any file.
	unplaced []string
}

func (f *folders) learn(oldName, newName, path string) {
	before, inOld := strings.CutSuffix(oldName, path)
	after, inNew := strings.CutSuffix(newName, path)
	if inOld && inNew && oldName != devNull && newName != devNull {
		f.before, f.after, f.known = before, after, true
	}
}

// place says on which side a name lies. The longer folder is tried first, since one may hold the other.
func (f *folders) place(name string) (path string, status Status) {
	inOld, isOld := strings.CutPrefix(name, f.before)
	inNew, isNew := strings.CutPrefix(name, f.after)
	switch {
	case !f.known || f.before == f.after:
	case isOld && (!isNew || len(f.before) > len(f.after)):
		return inOld, Deleted
	case isNew:
		return inNew, Added
	}
	return name, Unknown
}

// readNotice reads a line with which a tool reports a file in place of a diff.
func (x *Indexer) readNotice(l *line, text string) bool {
	if rest, found := strings.CutPrefix(text, "Only in "); found {
		folder, name, found := strings.Cut(rest, ": ")
		if found {
			x.listOnlyIn(strings.TrimSuffix(unquoteShell(folder), "/") + "/" + unquoteShell(name))
		}
		return found
	}
	if path, found := between(text, "Binary file ", " has changed"); found { // hg
		x.addFile(File{Path: path, Status: Modified, Binary: true})
		return true
	}
	if path, found := strings.CutPrefix(text, "* Unmerged path "); found {
		const reason = "it has merge conflicts, and git wrote no diff for it"
		x.addFile(File{Path: unquote(path), Status: Unknown, Omitted: reason})
		return true
	}
	return x.readSubmodule(l, text) || x.readPair(text)
}

// pairNotices name two files and say how they differ.
var pairNotices = [...]struct{ start, end, omitted string }{
	{"Binary files ", " differ", ""},
	{"Files ", " differ", "diff said only that it differs; leave out -q to see how"},
	{"Symbolic links ", " differ", "diff said only that the link differs"},
	{"Common subdirectories: ", "", "diff did not look inside this folder; add -r"},
}

func (x *Indexer) readPair(text string) bool {
	for _, notice := range pairNotices {
		if names, found := between(text, notice.start, notice.end); found && strings.Contains(names, " and ") {
			x.listPair(names, " and ", File{Status: Modified, Binary: notice.omitted == "", Omitted: notice.omitted})
			return true
		}
	}
	// "File a/x is a directory while file b/x is a regular file"
	rest, isFile := strings.CutPrefix(text, "File ")
	oldSide, newSide, found := strings.Cut(rest, " while file ")
	oldName, oldKind, isOld := strings.Cut(oldSide, " is a ")
	newName, newKind, isNew := strings.Cut(newSide, " is a ")
	if isFile && found && isOld && isNew {
		reason := "a " + oldKind + " became a " + newKind + ", which diff does not compare"
		x.listPair(oldName+"\n"+newName, "\n", File{Status: TypeChanged, Omitted: reason})
		return true
	}
	return false
}

func (x *Indexer) listPair(names, separator string, file File) {
	oldName, newName := splitAtBest(names, separator)
	oldName, newName = unquoteShell(oldName), unquoteShell(newName)
	file.Path = commonPath(oldName, newName)
	if oldName == devNull {
		file.Status = Added
	} else if newName == devNull {
		file.Status = Deleted
	}
	x.folders.learn(oldName, newName, file.Path)
	x.addFile(file)
}

func (x *Indexer) listOnlyIn(name string) {
	x.folders.unplaced = append(x.folders.unplaced, name[:min(len(name), MaxPathBytes+1)])
	x.state = inProse
	if x.folders.known || len(x.folders.unplaced) == maxUnplaced || len(name) > MaxPathBytes/8 {
		x.listUnplaced()
	}
}

func (x *Indexer) listUnplaced() {
	for _, name := range x.folders.unplaced {
		path, status := x.folders.place(name)
		const reason = "it is on one side only, and diff did not write it out; add -N"
		x.openFile(File{Path: path, Status: status, Omitted: reason})
	}
	x.folders.unplaced = nil
}

// addFile opens a file of the patch, after those that were waiting for it.
func (x *Indexer) addFile(file File) {
	x.listUnplaced()
	file.Commit = x.commits.take()
	x.openFile(file)
	x.state = inProse
}

// readSubmodule reads what git diff --submodule=log writes. Those lines are the file's rows.
func (x *Indexer) readSubmodule(l *line, text string) bool {
	rest, found := strings.CutPrefix(text, "Submodule ")
	if !found {
		return false
	}
	path, _, found := strings.Cut(rest, " contains ")
	if !found || !strings.HasSuffix(rest, " content") {
		commits, _, _ := strings.Cut(rest[max(strings.LastIndex(rest, ".."), 0):], " ")
		path = rest[:max(strings.LastIndexByte(rest[:max(strings.LastIndex(rest, ".."), 0)], ' '), 0)]
		if path == "" || !isCommitID(strings.Trim(commits, ".:")) {
			return false
		}
	}
	if x.state != inSubmodule || x.file.Path != path {
		x.addFile(File{Path: path, Status: Modified, OldMode: submoduleMode, NewMode: submoduleMode})
	}
	if strings.HasSuffix(rest, "(new submodule)") {
		x.file.Status, x.file.OldMode = Added, ""
	} else if strings.HasSuffix(rest, "(submodule deleted)") {
		x.file.Status, x.file.NewMode = Deleted, ""
	}
	x.addNote(l, inSubmodule)
	return true
}

const submoduleMode = "160000"

// addNote adds a row that is no line of the file.
func (x *Indexer) addNote(l *line, then state) {
	x.setColumns(0)
	x.addRow(l, KindMetadata)
	x.state = then
}

// readPropertiesLine reads svn's "Property changes on:" section, all of which is shown as notes.
func (x *Indexer) readPropertiesLine(l *line) bool {
	switch {
	case startsSection(l.text) || hasPrefix(l.text, propertiesStart):
		x.state = inProse
		return false
	case !isBlank(l.text) && !hasPrefix(l.text, "________"):
		x.addNote(l, inProperties)
	}
	return true
}

const propertiesStart = "Property changes on: "

func (x *Indexer) startProperties(l *line, path string) {
	if x.file == nil || x.file.Path != path && !strings.HasSuffix(x.file.Path, "/"+path) {
		x.addFile(File{Path: path, Status: Modified})
	}
	x.file.Omitted = ""
	x.addNote(l, inProperties)
}

func between(text, start, end string) (string, bool) {
	rest, starts := strings.CutPrefix(text, start)
	rest, ends := strings.CutSuffix(rest, end)
	return rest, starts && ends
}

// unquoteShell reads a name as later versions of diff write one that has a blank.
func unquoteShell(name string) string {
	if inner, found := between(name, "'", "'"); found && !strings.Contains(inner, "'") {
		return inner
	}
	return unquote(name)
}
