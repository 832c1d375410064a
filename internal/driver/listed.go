package driver

import "github.com/quire-review/quire/shared/diff"

// ListedFile is a file as the files command and route give it.
type ListedFile struct {
	Path         string       `json:"path"`
	PreviousPath *string      `json:"previous_path"`
	Status       diff.Status  `json:"status"`
	Additions    int64        `json:"additions"`
	Deletions    int64        `json:"deletions"`
	Binary       bool         `json:"binary"`
	OldMode      string       `json:"old_mode,omitempty"` // the modes are given when they differ
	NewMode      string       `json:"new_mode,omitempty"`
	Omitted      string       `json:"omitted,omitempty"`
	Commit       *diff.Commit `json:"commit,omitempty"`
}

// Listed returns the public form of a file.
func Listed(file diff.File) ListedFile {
	listed := ListedFile{
		Path: file.Path, Status: file.Status, Additions: file.Additions, Deletions: file.Deletions, Binary: file.Binary,
		Omitted: file.Omitted, Commit: file.Commit,
	}
	if file.PreviousPath != "" {
		listed.PreviousPath = &file.PreviousPath
	}
	if file.OldMode != "" && file.NewMode != "" && file.OldMode != file.NewMode {
		listed.OldMode, listed.NewMode = file.OldMode, file.NewMode
	}
	return listed
}
