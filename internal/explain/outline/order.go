package outline

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/quire-review/quire/internal/explain/mentions"
	"github.com/quire-review/quire/internal/sides"
	"github.com/quire-review/quire/shared/traits"
)

const maxOrderedFiles = 5000

// A Group is files to read one after the other.
type Group struct {
	Title string  `json:"title"`
	Files []Entry `json:"files"`
}

// An Entry is a file, with why it stands where it does.
type Entry struct {
	File   int    `json:"file"`
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

type orderer struct {
	links
	paths                          []string
	code, tests, others, generated []int
	isCode                         map[int]bool
	testsOf                        map[int][]int
	neighbours                     map[int][]int
}

// orderFiles puts definitions before their uses, each test after its subject, and generated files last.
func orderFiles(view *sides.View, parsed []*file, l links) ([]Group, error) {
	groups := []Group{}
	if view.Patch.Summary.Files > maxOrderedFiles {
		return groups, nil
	}
	o := orderer{
		links: l, isCode: map[int]bool{}, testsOf: map[int][]int{}, neighbours: map[int][]int{},
	}
	if err := o.sortOut(view, parsed); err != nil {
		return nil, err
	}
	looseTests := o.findSubjects()
	ranks := o.rankFolders()
	var alone []Entry
	for _, linked := range o.connected() {
		if len(linked) == 1 {
			alone = append(alone, o.place(linked)...)
			continue
		}
		slices.SortStableFunc(
			linked,
			func(a, b int) int { return ranks[path.Dir(o.paths[a])] - ranks[path.Dir(o.paths[b])] },
		)
		groups = append(
			groups,
			Group{Title: "Around " + shortPath(o.paths[o.centreOf(linked)]), Files: o.place(linked)},
		)
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return len(b.Files) - len(a.Files) })
	groups = append(groups, Group{"Code that stands alone", alone}, Group{"Other tests", o.entries(looseTests)},
		Group{"Other files", o.entries(o.others)}, Group{"Generated files", o.entries(o.generated)})
	return slices.DeleteFunc(groups, func(g Group) bool { return len(g.Files) == 0 }), nil
}

func (o *orderer) sortOut(view *sides.View, parsed []*file) error {
	isParsed := map[int]bool{} // and so not generated
	for _, f := range parsed {
		isParsed[f.Index] = true
	}
	for i := range view.Patch.Summary.Files {
		f, err := view.Patch.File(i)
		var found traits.Traits
		if err == nil && !isParsed[i] {
			found, err = traits.Of(view.Archive, view.Info.Name, view.Patch, &f)
		}
		if err != nil {
			return err
		}
		o.paths = append(o.paths, f.Path)
		_, isTest := mentions.Stem(f.Path)
		switch {
		case found.Fold != "":
			o.generated = append(o.generated, i)
		case mentions.FamilyOf(f.Path) == nil:
			o.others = append(o.others, i)
		case isTest:
			o.tests = append(o.tests, i)
		default:
			o.code = append(o.code, i)
			o.isCode[i] = true
		}
	}
	return nil
}

// findSubjects goes by a test's name, or else by what it uses most. It returns the tests without a subject.
func (o *orderer) findSubjects() (loose []int) {
	stemOf := func(file int) string {
		stem, _ := mentions.Stem(o.paths[file])
		return stem
	}
	byStem := map[string][]int{}
	for _, file := range o.code {
		byStem[stemOf(file)] = append(byStem[stemOf(file)], file)
	}
	for _, test := range o.tests {
		subject, found := o.nearest(test, byStem[stemOf(test)])
		if !found {
			var names []string
			subject, names = o.strongest(test, func(file int) bool { return o.mayTest(test, file) })
			found = names != nil
		}
		if found {
			o.testsOf[subject] = append(o.testsOf[subject], test)
		} else {
			loose = append(loose, test)
		}
	}
	return loose
}

// mayTest knows that a test in Go stands beside its subject.
func (o *orderer) mayTest(test, file int) bool {
	family := mentions.FamilyOf(o.paths[test])
	isBeside := path.Dir(o.paths[test]) == path.Dir(o.paths[file])
	return o.isCode[file] && family == mentions.FamilyOf(o.paths[file]) && (isBeside || family != mentions.Go)
}

// nearest picks the subject in a test's own folder, or else the one with the most folders' names in common.
func (o *orderer) nearest(test int, files []int) (best int, found bool) {
	folder, most := path.Dir(o.paths[test]), -1
	folders := strings.Split(folder, "/")
	for _, file := range filter(files, func(file int) bool { return o.mayTest(test, file) }) {
		own := path.Dir(o.paths[file])
		if own == folder {
			return file, true
		}
		shared := filter(strings.Split(own, "/"), func(name string) bool { return slices.Contains(folders, name) })
		if len(shared) > most {
			best, most = file, len(shared)
		}
	}
	return best, most >= 0
}

// connected returns the sets of code files that uses join, each in the order of the patch.
func (o *orderer) connected() (sets [][]int) {
	for _, user := range o.code {
		for other := range o.links[user] {
			if o.isCode[other] {
				o.neighbours[user] = append(o.neighbours[user], other)
				o.neighbours[other] = append(o.neighbours[other], user)
			}
		}
	}
	seen := map[int]bool{}
	for _, first := range o.code {
		if seen[first] {
			continue
		}
		seen[first] = true
		set := []int{first}
		for i := 0; i < len(set); i++ {
			for _, other := range o.neighbours[set[i]] {
				if !seen[other] {
					seen[other] = true
					set = append(set, other)
				}
			}
		}
		slices.Sort(set)
		sets = append(sets, set)
	}
	return sets
}

func (o *orderer) centreOf(files []int) int {
	return slices.MaxFunc(files, func(a, b int) int { return len(o.neighbours[a]) - len(o.neighbours[b]) })
}

// rankFolders puts each folder after those that it uses, so that the files of one stay together where they can.
func (o *orderer) rankFolders() map[string]int {
	firstFiles := map[string]int{}
	var folders []int
	for file, name := range o.paths {
		if _, known := firstFiles[path.Dir(name)]; !known {
			firstFiles[path.Dir(name)] = file
			folders = append(folders, file)
		}
	}
	fromCode := maps.Clone(o.links)
	maps.DeleteFunc(fromCode, func(user int, _ map[int][]string) bool { return !o.isCode[user] })
	ranks := map[string]int{}
	between := fromCode.byFolder(func(file int) int { return firstFiles[path.Dir(o.paths[file])] })
	between.walk(folders, map[int]bool{}, func(file int) { ranks[path.Dir(o.paths[file])] = len(ranks) })
	return ranks
}

// place puts each file after those that it needs, and before its tests.
func (o *orderer) place(files []int) (entries []Entry) {
	o.walk(files, map[int]bool{}, func(file int) {
		if !o.isCode[file] {
			return
		}
		entry := Entry{File: file, Path: o.paths[file]}
		if used, names := o.strongest(file, func(other int) bool { return o.isCode[other] }); names != nil {
			entry.Reason = fmt.Sprintf("Uses %s from %s", listOf(names), o.nameFrom(file, used))
		}
		entries = append(entries, entry)
		for _, test := range o.testsOf[file] {
			entries = append(entries, Entry{test, o.paths[test], "Tests " + path.Base(entry.Path)})
		}
	})
	return entries
}

// nameFrom gives a file's name, after that of its folder if the user is in another.
func (o *orderer) nameFrom(user, file int) string {
	if path.Dir(o.paths[user]) == path.Dir(o.paths[file]) {
		return path.Base(o.paths[file])
	}
	return shortPath(o.paths[file])
}

func shortPath(file string) string { return path.Join(path.Base(path.Dir(file)), path.Base(file)) }

func listOf(names []string) string {
	if len(names) > 2 {
		return fmt.Sprintf("%s and %d more", names[0], len(names)-1)
	}
	return strings.Join(names, " and ")
}

func (o *orderer) entries(files []int) (entries []Entry) {
	for _, file := range files {
		entries = append(entries, Entry{File: file, Path: o.paths[file]})
	}
	return entries
}
