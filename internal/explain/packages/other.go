package packages

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/quire-review/quire/internal/explain/packages/lockfile"
)

// Caps on what is said of the other changes to one lockfile. All of them are counted.
const (
	maxOtherFields = 12
	maxExamples    = 3
)

// What is counted that has no field in the file.
const (
	placesField   = "copies and ranges"
	commentsField = "comments"
	unusedField   = "checksums of go.mod files"
	directField   = "direct dependencies that move to a major version which was there"
	furtherField  = "further fields"
)

// fieldsOfConcerns has the fields whose change a concern of each kind shows.
var fieldsOfConcerns = map[string][]string{
	Checksum:      {"integrity", "checksum", "resolution"},
	Source:        {"resolved", "resolution", "source", "replace"},
	InstallScript: {"hasInstallScript", "requiresBuild"},
}

// otherChanges counts, by field, what changed in a lockfile that no row shows.
type otherChanges map[string]*OtherChange

func (o otherChanges) add(field, where string) {
	if o[field] == nil {
		o[field] = &OtherChange{Field: fit(field), Examples: []string{}}
	}
	change := o[field]
	change.Count++
	if where != "" && len(change.Examples) < maxExamples && !slices.Contains(change.Examples, fit(where)) {
		change.Examples = append(change.Examples, fit(where))
	}
}

// addCopies counts each field that changed in a version that is on both sides. A version that comes or goes has a row,
// which stands for all its fields.
func (o otherChanges) addCopies(name string, old, now copies, concerns []Concern) {
	oldVersions, newVersions := old.byVersion(), now.byVersion()
	for _, version := range keysOfBoth(oldVersions, newVersions) {
		before, after := oldVersions[version], newVersions[version]
		wasUsed, isNowUsed := slices.ContainsFunc(before, isUsed), slices.ContainsFunc(after, isUsed)
		if wasUsed != isNowUsed {
			continue
		}
		if before == nil || after == nil {
			o.add(unusedField, name)
			continue
		}
		fields := changedFields(before, after)
		for _, concern := range concerns {
			for _, shown := range fieldsOfConcerns[concern.Kind] {
				delete(fields, shown)
			}
		}
		for field := range fields {
			o.add(field, name)
		}
	}
}

// changedFields compares each copy with the one that had its place, or else with one that has lost its own.
func changedFields(before, after copies) map[string]bool {
	changed := map[string]bool{}
	waiting := map[string]copies{}
	for _, entry := range before {
		waiting[entry.Place] = append(waiting[entry.Place], entry)
	}
	var moved, left copies
	for _, entry := range after {
		if earlier := waiting[entry.Place]; len(earlier) > 0 {
			waiting[entry.Place] = earlier[1:]
			noteChangedFields(changed, earlier[0].Fields, entry.Fields)
		} else {
			moved = append(moved, entry)
		}
	}
	for _, place := range slices.Sorted(maps.Keys(waiting)) {
		left = append(left, waiting[place]...)
	}
	for i := range min(len(moved), len(left)) {
		noteChangedFields(changed, left[i].Fields, moved[i].Fields)
	}
	if len(moved)+len(left) > 0 {
		changed[placesField] = true
	}
	return changed
}

func noteChangedFields(changed map[string]bool, before, after lockfile.Table) {
	for field, value := range before {
		if now, ok := after[field]; !ok || !reflect.DeepEqual(value, now) {
			changed[field] = true
		}
	}
	for field := range after {
		if _, ok := before[field]; !ok {
			changed[field] = true
		}
	}
}

// addRest counts the values outside any package that changed, and the comments.
func (o otherChanges) addRest(before, after lockfile.File) {
	for _, field := range keysOfBoth(before.Rest, after.Rest) {
		o.addValues(field, "", before.Rest[field], after.Rest[field])
	}
	balance := map[string]int{}
	for _, comment := range before.Comments {
		balance[comment]--
	}
	for _, comment := range after.Comments {
		balance[comment]++
	}
	for _, count := range balance {
		if count != 0 {
			o.add(commentsField, "")
		}
	}
}

// addValues goes into tables that both sides have. In pnpm, a range with its version counts as one value.
func (o otherChanges) addValues(field, key string, before, after any) {
	oldTable, wasTable := before.(lockfile.Table)
	newTable, isTable := after.(lockfile.Table)
	if !wasTable || !isTable || oldTable["specifier"] != nil {
		if !reflect.DeepEqual(before, after) {
			o.add(field, key)
		}
		return
	}
	for _, inner := range keysOfBoth(oldTable, newTable) {
		o.addValues(field, inner, oldTable[inner], newTable[inner])
	}
}

// list returns the commonest fields first, and the count of all.
func (o otherChanges) list() (changes []OtherChange, total int) {
	changes = []OtherChange{}
	for _, field := range slices.Sorted(maps.Keys(o)) {
		changes = append(changes, *o[field])
		total += o[field].Count
	}
	slices.SortStableFunc(changes, func(a, b OtherChange) int { return cmp.Compare(b.Count, a.Count) })
	if len(changes) <= maxOtherFields {
		return changes, total
	}
	further := OtherChange{Field: furtherField, Examples: []string{}}
	for _, change := range changes[maxOtherFields:] {
		further.Count += change.Count
		if len(further.Examples) < maxExamples {
			further.Examples = append(further.Examples, change.Field)
		}
	}
	return append(changes[:maxOtherFields], further), total
}

func otherNote(changes []OtherChange) string {
	parts := make([]string, len(changes))
	for i, change := range changes {
		parts[i] = fmt.Sprintf("%s in %s", humanize.Comma(int64(change.Count)), change.Field)
		if examples := strings.Join(change.Examples, ", "); change.Count > maxExamples && examples != "" {
			parts[i] += " (" + examples + ", …)"
		} else if examples != "" {
			parts[i] += " (" + examples + ")"
		}
	}
	return "Changes that the table does not show: " + strings.Join(parts, "; ") + "."
}
