package driver

import (
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/diff"
)

// Listed returns the public form of a file.
func Listed(file diff.File) model.ListedFile {
	listed := model.ListedFile{
		Path: file.Path, Status: string(file.Status), Additions: file.Additions, Deletions: file.Deletions,
		Binary: file.Binary, Omitted: file.Omitted, Commit: (*model.Commit)(file.Commit),
	}
	if file.PreviousPath != "" {
		listed.PreviousPath = &file.PreviousPath
	}
	if file.OldMode != "" && file.NewMode != "" && file.OldMode != file.NewMode {
		listed.OldMode, listed.NewMode = file.OldMode, file.NewMode
	}
	return listed
}
