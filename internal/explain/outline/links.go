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
func (l links) add(user *file, s *Symbol) {
	isOldMethod := s.Kind == syntax.Method && (s.Change == Changed || s.Change == Moved)
	_, isTest := mentions.Stem(user.Path)
	if user.Index == s.File || s.shared || isOldMethod || s.Test && !isTest {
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
