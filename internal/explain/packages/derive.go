package packages

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/quire-review/quire/internal/explain/packages/lockfile"
	"github.com/quire-review/quire/internal/sides"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/traits"
)

// Caps on the work for one view, and on the size of its report.
const (
	maxLockfiles    = 1000
	maxTextBytes    = 32 << 20 // both sides of all lockfiles and manifests
	leastEntryBytes = 100      // that an entry counts for, since a short one is as much work as any
	maxPackageBytes = 8 << 20  // as JSON
)

const symlinkMode = "120000"

// An unreadable error is a reason why one lockfile has no table. Any other error is damage to the archive.
type unreadable string

func (u unreadable) Error() string { return string(u) }

// IsLockfile reports whether a path is that of a lockfile whose packages can be listed.
func IsLockfile(path string) bool { return lockfile.FormatOf(path) != nil }

func isAnyLockfile(path string) bool {
	return IsLockfile(path) || traits.FoldByName(path) == traits.Lockfile
}

type deriver struct {
	view      *sides.View
	manifests manifests
	textLeft  int64
}

// Derive reads the changed lockfiles of a view. gathered names the extension that Gather has written, if it has.
func Derive(ctx context.Context, view *sides.View, gathered string) (Report, error) {
	report := Report{Lockfiles: []Lockfile{}, Packages: []Package{}, Limits: []string{}}
	files, changedManifests, err := findFiles(view.Patch.Index)
	if err != nil || len(files) == 0 {
		return report, err
	}
	d := deriver{view: view, textLeft: maxTextBytes}
	d.manifests = manifests{changed: changedManifests, unchanged: readGathered(view.Archive, gathered)}
	report.Totals.Lockfiles = len(files)
	if over := len(files) - maxLockfiles; over > 0 {
		files, report.Totals.Unread = files[:maxLockfiles], over
		report.Limits = append(report.Limits, fmt.Sprintf("Only the first %d lockfiles were read, which leaves out %s.",
			maxLockfiles, english.Plural(over, "lockfile", "")))
	}
	for i := range files {
		if err := ctx.Err(); err != nil {
			return report, err
		}
		result, changed, err := d.compareFile(&files[i])
		if reason, ok := errors.AsType[unreadable](err); ok {
			result.Unread = fit(string(reason))
			result.Summary = "Its packages are not listed: " + result.Unread + "."
			report.Totals.Unread++
		} else if err != nil {
			return report, err
		}
		report.Totals.add(result.Counts)
		report.Lockfiles = append(report.Lockfiles, result)
		report.Packages = append(report.Packages, changed...)
	}
	slices.SortStableFunc(report.Packages, func(a, b Package) int { return cmp.Compare(a.rank(), b.rank()) })
	return report, report.capPackages()
}

// findFiles returns the changed lockfiles, and by path the changed files that may be their manifests.
func findFiles(index *diff.Index) (lockfiles []diff.File, manifests map[string]diff.File, err error) {
	manifests = map[string]diff.File{}
	for i := range index.Summary.Files {
		file, err := index.File(i)
		if err != nil {
			return nil, nil, err
		}
		if isAnyLockfile(file.Path) || isAnyLockfile(file.PreviousPath) {
			lockfiles = append(lockfiles, file)
		}
		for _, path := range []string{file.PreviousPath, file.Path} {
			if lockfile.IsManifest(path) {
				manifests[path] = file
			}
		}
	}
	return lockfiles, manifests, nil
}

// rank puts concerns first by their kind, and among equals the direct dependencies.
func (p Package) rank() int {
	rank := len(concernOrder)
	if len(p.Concerns) > 0 {
		rank = slices.Index(concernOrder, p.Concerns[0].Kind)
	}
	if p.Direct != nil && *p.Direct {
		return 2 * rank
	}
	return 2*rank + 1
}

func (r *Report) capPackages() error {
	room := maxPackageBytes
	for i, each := range r.Packages {
		encoded, err := json.Marshal(each)
		if err != nil {
			return err
		}
		if room -= len(encoded); room < 0 {
			left := english.Plural(len(r.Packages)-i, "changed package", "")
			r.Limits = append(r.Limits, "The table is full, which leaves out the last "+left+".")
			r.Packages = r.Packages[:i]
			break
		}
	}
	return nil
}

func (d *deriver) compareFile(file *diff.File) (Lockfile, []Package, error) {
	result := Lockfile{Path: fit(file.Path), File: file.Index, OtherChanges: []OtherChange{}, Notes: []string{}}
	oldPath := cmp.Or(file.PreviousPath, file.Path)
	format := cmp.Or(lockfile.FormatOf(file.Path), lockfile.FormatOf(oldPath))
	if format == nil {
		return result, nil, unreadable("Quire does not read this format")
	}
	result.Format = format.Name
	if d.textLeft <= 0 {
		return result, nil, unreadable(
			fmt.Sprintf("the lockfiles before it have used up the limit of %d MiB", maxTextBytes>>20),
		)
	}
	before, err := d.readLockfile(file, format, oldPath, true)
	if err != nil {
		return result, nil, err
	}
	after, err := d.readLockfile(file, format, file.Path, false)
	if err != nil {
		return result, nil, err
	}
	changed := compare(format, before, after, &result)
	if result.Counts == (Counts{}) && file.Rows > 0 {
		result.Notes = append(result.Notes, "Only its layout, its order or a comment changed.")
	}
	return result, changed, nil
}

// readLockfile gives no packages for a side that is no lockfile by its name, or that another file was copied from.
func (d *deriver) readLockfile(
	file *diff.File, format *lockfile.Format, path string, before bool,
) (lockfile.File, error) {
	if lockfile.FormatOf(path) != format || before && file.Status == diff.Copied {
		return format.Parse(nil)
	}
	text, err := d.readText(file, before)
	if err != nil {
		return lockfile.File{}, err
	}
	parsed, err := format.Parse(text)
	d.textLeft -= int64(max(leastEntryBytes*len(parsed.Entries)-len(text), 0))
	if err != nil && before {
		return parsed, unreadable("on the old side, " + err.Error())
	} else if err != nil {
		return parsed, unreadable("on the new side, " + err.Error())
	}
	if !parsed.KnowsDirect {
		err = d.applyManifest(&parsed, lockfile.ManifestPath(path), before)
	}
	return parsed, err
}

func (d *deriver) readText(file *diff.File, before bool) ([]byte, error) {
	switch {
	case file.Omitted != "":
		return nil, unreadable("the patch leaves it out (" + file.Omitted + ")")
	case file.Warning != "":
		return nil, unreadable("its part of the patch is damaged")
	case file.Binary:
		return nil, unreadable("the patch has it as a binary file")
	case file.OldMode == symlinkMode || file.NewMode == symlinkMode:
		return nil, unreadable("it is a symbolic link")
	}
	side, err := d.view.Read(file, before)
	d.textLeft -= int64(len(side.Text))
	if err != nil || side.Known {
		return side.Text, err
	}
	_, stored, err := d.view.Archive.ContentInfo(d.view.Info.Name, file.Index)
	if err != nil {
		return nil, err
	}
	if stored == nil && file.Status != diff.Added && file.Status != diff.Deleted {
		return nil, unreadable("the review holds only the patch, and not the whole file")
	}
	if stored != nil && !stored.Stored && stored.Size <= archive.MaxContentBytes {
		return nil, unreadable("the review had no room for the whole file")
	}
	d.textLeft -= archive.MaxContentBytes
	return nil, unreadable(fmt.Sprintf("it is larger than %d MiB", archive.MaxContentBytes>>20))
}
