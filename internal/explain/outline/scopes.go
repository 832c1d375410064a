package outline

import "github.com/quire-review/quire/internal/syntax"

// Scopes has, by the position of a file, where its symbols lie. A viewer names the one at the top of the screen.
type Scopes map[int]FileScopes

// FileScopes lists each symbol as its first line, its last line and its title. An outer one comes before those in it.
type FileScopes struct {
	Before [][3]any `json:"before"`
	After  [][3]any `json:"after"`
}

func scopesOf(files []*file) Scopes {
	const maxScopes = 50_000
	scopes, count := Scopes{}, 0
	for _, f := range files {
		if count += len(f.before) + len(f.after); count > maxScopes {
			break
		}
		hasDeleted := func(s *syntax.Symbol) bool {
			_, found := firstWithin(f.deleted, s.FirstLine, s.LastLine)
			return found
		}
		scopes[f.Index] = FileScopes{
			Before: listScopes(f.before, hasDeleted),
			After:  listScopes(f.after, func(*syntax.Symbol) bool { return true }),
		}
	}
	return scopes
}

func listScopes(symbols []syntax.Symbol, wanted func(*syntax.Symbol) bool) [][3]any {
	list := [][3]any{}
	for i := range symbols {
		if s := &symbols[i]; s.LastLine > s.FirstLine && wanted(s) {
			list = append(list, [3]any{s.FirstLine, s.LastLine, titleOf(s)})
		}
	}
	return list
}

func titleOf(s *syntax.Symbol) string {
	if s.Parent == "" {
		return s.Name
	}
	return s.Parent + "." + s.Name
}
