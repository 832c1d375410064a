package pack

import (
	"github.com/quire-review/quire/internal/explain"
	"github.com/quire-review/quire/internal/explain/packages"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

// maxLockfileBytes is higher than for other texts, since packages are listed only from a whole lockfile.
const maxLockfileBytes = archive.MaxContentBytes

// writeManifests keeps what says which packages of the changed lockfiles are direct dependencies.
func writeManifests(w *archive.Writer, sources []contentSource) error {
	for _, source := range sources {
		if source.Contents == nil || source.Repository == nil {
			continue
		}
		index, err := diff.OpenIndex(source.index)
		if err != nil {
			return err
		}
		data, err := packages.Gather(index, source.Repository)
		if err == nil && data != nil {
			err = w.Extend(archive.Extension{Name: explain.GatheredName(source.patch, packages.Gathered), Data: data})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
