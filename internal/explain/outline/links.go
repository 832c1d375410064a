package outline

import (
	"maps"
	"slices"

	"github.com/quire-review/quire/internal/explain/mentions"
	"github.com/quire-review/quire/internal/syntax"
)

// links has, by the positions of two files, the names that the first one's changed lines take from the second.
type links map[int]map[int][]string

// add passes over a name that may well mean something else.
func (l links) add(c *candidate, s *Symbol) {
	user := c.in
	isMethod := s.Kind == syntax.Method
	isUnsure := isMethod && (!c.Call || s.Change == Changed || s.Change == Moved) || isOfAValue(c, s.is)
	isScoped := !isMethod && mentions.FamilyOf(s.Path) == mentions.Go // its package says which one is meant
	_, isTest := mentions.Stem(user.Path)
	if user.Index == s.File || isUnsure || s.shared && !isScoped || s.Test && !isTest {
		return
	}
	if l[user.Index] == nil {
		l[user.Index] = map[int][]string{}
	}
	names := l[user.Index][s.File]
	if name := nameInUse(s.is); len(names) == 0 || names[len(names)-1] != name {
		l[user.Index][s.File] = append(names, name)
	}
}

// needs lists the files to read before one. Of two that use each other, the one that gives more comes first.
func (l links) needs(user int) []int {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(l[user])), func(other int) bool {
		return len(l[other][user]) > len(l[user][other])
	})
}

// strongest returns the file from which one takes the most names, among those that it may be.
func (l links) strongest(user int, may func(file int) bool) (file int, names []string) {
	for _, other := range slices.Sorted(maps.Keys(l[user])) {
		if len(l[user][other]) > len(names) && may(other) {
			file, names = other, l[user][other]
		}
	}
	return file, names
}

// byFolder gives the same links between folders, each of which stands as one of its files.
func (l links) byFolder(folderOf func(file int) int) links {
	folders := links{}
	for user, used := range l {
		for other, names := range used {
			from, to := folderOf(user), folderOf(other)
			if folders[from] == nil {
				folders[from] = map[int][]string{}
			}
			folders[from][to] = append(folders[from][to], names...)
		}
	}
	return folders
}

// walk visits each file that is not yet seen, after those that it needs.
func (l links) walk(files []int, seen map[int]bool, visit func(file int)) {
	for _, file := range files {
		if !seen[file] {
			seen[file] = true
			l.walk(l.needs(file), seen, visit)
			visit(file)
		}
	}
}
