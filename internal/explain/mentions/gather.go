package mentions

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/traits"
)

// What is read while packing, so that nobody waits long for it.
const (
	maxFileBytes     = 512 << 10
	maxChangedBytes  = 4 << 20 // of each side
	maxSearchedBytes = 8 << 20
	maxSearchedFiles = 2000
)

// What is kept.
const (
	maxNames   = 5000
	maxPerName = 30
	maxKept    = 10_000
)

// A Repository has the files around a change.
type Repository interface {
	// Files lists the files on the new side.
	Files() ([]string, error)
	// EachText passes one side of some files to use, until that returns false. It leaves out a file without that side,
	// and gives nil for one of more than maxBytes.
	EachText(paths []string, before bool, maxBytes int64, use func(path string, text []byte) bool) error
}

// A Change is the files of one patch, and where they are.
type Change struct {
	Repository
	Changed []diff.File
}

// Gathered is where the files that a change leaves alone mention the names that it seems to touch.
type Gathered struct {
	// Keys has the Key of each name that was sought, in order.
	Keys     []string  `json:"keys"`
	Mentions []Mention `json:"mentions"`
	// More counts the mentions past the limits, by their Key.
	More map[string]int `json:"more"`
	// Searched and Unsearched count the files that could mention the names.
	Searched   int `json:"searched"`
	Unsearched int `json:"unsearched"`
}

// Gather searches the repository of the last change for the names of all.
func Gather(changes []Change) (Gathered, error) {
	s := search{
		Gathered: Gathered{More: map[string]int{}},
		keys:     map[string]bool{}, names: map[string]bool{}, kept: map[string]int{}, tested: map[string]bool{},
		folders: map[string]bool{}, reach: map[string]bool{}, edits: map[string]int{},
	}
	for _, change := range changes {
		if err := s.addNames(change); err != nil {
			return Gathered{}, err
		}
	}
	s.Keys = slices.Sorted(maps.Keys(s.keys))
	if len(s.Keys) == 0 {
		return s.Gathered, nil
	}
	repository := changes[len(changes)-1]
	files, err := repository.Files()
	if err != nil {
		return Gathered{}, err
	}
	files = slices.DeleteFunc(
		files,
		func(file string) bool { return s.edits[file] == len(changes) || !s.reaches(file) },
	)
	s.sortNearestFirst(files)
	left := maxSearchedBytes
	err = repository.EachText(files[:min(len(files), maxSearchedFiles)], false, maxFileBytes,
		func(file string, text []byte) bool {
			if text == nil {
				left -= maxFileBytes
				return left > 0
			}
			Find(file, text, s.names, s.keep)
			s.Searched++
			left -= len(text)
			return left > 0
		})
	s.Unsearched = len(files) - s.Searched
	return s.Gathered, err
}

type search struct {
	Gathered
	keys, names map[string]bool
	// folders has those that hold a changed file at any depth, and reach what the keys start with.
	folders, reach map[string]bool
	// edits counts the patches that edit a file.
	edits map[string]int
	// kept counts the mentions of each key, and tested has the keys with one in a test.
	kept   map[string]int
	tested map[string]bool
}

func (s *search) addNames(change Change) error {
	var files []string
	for _, file := range change.Changed {
		if FamilyOf(file.Path) != nil && file.Rows > 0 && traits.FoldByName(file.Path) == "" {
			files = append(files, file.Path)
			s.edits[file.Path]++
		}
	}
	var sums [2]map[string]map[string]uint32
	read := len(files)
	for i := range sums {
		sums[i] = map[string]map[string]uint32{}
		left := maxChangedBytes
		err := change.EachText(files[:read], i == 0, maxFileBytes, func(file string, text []byte) bool {
			sums[i][file] = FamilyOf(file).sums(text)
			if left -= len(text); left <= 0 {
				read = slices.Index(files, file) + 1
			}
			return left > 0
		})
		if err != nil {
			return err
		}
	}
	for _, file := range files[:read] {
		for _, name := range changedNames(sums[0][file], sums[1][file]) {
			s.addName(file, name)
		}
	}
	return nil
}

func (s *search) addName(file, name string) {
	if len(s.keys) >= maxNames {
		return
	}
	key := Key(file, name)
	s.keys[key], s.names[name] = true, true
	s.reach[strings.TrimSuffix(key, name)] = true
	for folder := path.Dir(file); !s.folders[folder]; folder = path.Dir(folder) {
		s.folders[folder] = true
	}
}

// reaches reports whether a file can mention any of the names, be it an exported one or not.
func (s *search) reaches(file string) bool {
	if FamilyOf(file) == nil || traits.FoldByName(file) != "" {
		return false
	}
	return s.reach[strings.TrimSuffix(Key(file, "A"), "A")] || s.reach[strings.TrimSuffix(Key(file, "a"), "a")]
}

// sortNearestFirst goes by the deepest folder that a file shares with a changed one.
func (s *search) sortNearestFirst(files []string) {
	depths := make(map[string]int, len(files))
	for _, file := range files {
		folder := path.Dir(file)
		for !s.folders[folder] && folder != path.Dir(folder) {
			folder = path.Dir(folder)
		}
		if folder != "." {
			depths[file] = 1 + strings.Count(folder, "/")
		}
	}
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(depths[b], depths[a]) })
}

// keep lets a test's first mention pass the limit for one name, so that the name is known to be tested.
func (s *search) keep(m Mention) {
	key := Key(m.Path, m.Name)
	if !s.keys[key] {
		return
	}
	_, isTest := Stem(m.Path)
	if len(s.Mentions) >= maxKept || s.kept[key] >= maxPerName && (!isTest || s.tested[key]) {
		s.More[key]++
		return
	}
	s.kept[key]++
	s.tested[key] = s.tested[key] || isTest
	s.Mentions = append(s.Mentions, m)
}
