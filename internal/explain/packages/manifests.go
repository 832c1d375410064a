package packages

import (
	"cmp"
	"encoding/json"
	"errors"

	"github.com/quire-review/quire/internal/explain/mentions"
	"github.com/quire-review/quire/internal/explain/packages/lockfile"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

// Gathered names what Gather takes from a repository.
const Gathered = "manifests"

// Caps on the manifests that are read from a repository, for one view.
const (
	maxGathered      = 50
	maxManifestBytes = 256 << 10
)

// manifests has, by path, the files that say which dependencies are direct.
type manifests struct {
	changed   map[string]diff.File
	unchanged map[string]lockfile.Manifest
}

// Gather reads the manifests that did not change beside the lockfiles that did. It keeps only the names of their
// dependencies, and returns nil if there is nothing to keep.
func Gather(index *diff.Index, repository mentions.Repository) ([]byte, error) {
	files, changed, err := findFiles(index)
	if err != nil {
		return nil, err
	}
	var wanted []string
	for _, file := range files {
		path := lockfile.ManifestPath(file.Path)
		if _, isChanged := changed[path]; path != "" && !isChanged && len(wanted) < maxGathered {
			wanted = append(wanted, path)
		}
	}
	gathered := readManifests(repository, wanted)
	if len(gathered) == 0 {
		return nil, nil
	}
	return json.Marshal(gathered)
}

// readManifests leaves out what it cannot read, since that must not cost the review.
func readManifests(repository mentions.Repository, paths []string) map[string]lockfile.Manifest {
	if len(paths) == 0 {
		return nil
	}
	if _, err := repository.Files(); err != nil { // EachText reads only what that has listed
		return nil
	}
	found := map[string]lockfile.Manifest{}
	_ = repository.EachText(paths, false, maxManifestBytes, func(path string, text []byte) bool {
		if manifest, err := lockfile.ParseManifest(path, text); err == nil && len(text) > 0 {
			found[path] = manifest
		}
		return true
	})
	return found
}

// readGathered gives nothing for an extension that is absent or malformed, which leaves "direct" unknown.
func readGathered(a *archive.Archive, name string) (gathered map[string]lockfile.Manifest) {
	data, err := a.Extension(name)
	if err != nil || len(data) > maxGathered*maxManifestBytes || json.Unmarshal(data, &gathered) != nil {
		return nil
	}
	return gathered
}

// applyManifest leaves a lockfile as it is if its manifest cannot be read.
func (d *deriver) applyManifest(locked *lockfile.File, path string, before bool) error {
	file, isChanged := d.manifests.changed[path]
	if !isChanged {
		if manifest, ok := d.manifests.unchanged[path]; ok && d.textLeft > 0 {
			d.textLeft -= int64(len(manifest.Names))
			locked.Apply(manifest)
		}
		return nil
	}
	if before && path != cmp.Or(file.PreviousPath, file.Path) || !before && path != file.Path {
		return nil // it was renamed, and is not there on this side
	}
	text, err := d.readText(&file, before)
	if _, ok := errors.AsType[unreadable](err); ok {
		return nil
	}
	if manifest, invalid := lockfile.ParseManifest(path, text); invalid == nil && len(text) > 0 {
		locked.Apply(manifest)
	}
	return err
}
