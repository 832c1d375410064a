package pack

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/quire-review/quire/internal/comments/carry"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

const (
	// CommitsExtension lists the commits of a range.
	CommitsExtension = "commits"
	// CommitPrefix and a commit's id name the extension that holds its change, as an archive of its own.
	CommitPrefix = carry.CommitView
)

// IsCommit reports whether an extension holds the change of a commit.
func IsCommit(name string) bool { return strings.HasPrefix(name, CommitPrefix) }

// IsOfCommits reports whether an extension is the list of commits, or holds one.
func IsOfCommits(name string) bool { return name == CommitsExtension || IsCommit(name) }

func isNoCommitID(id string) bool { return !model.IsCommitID(id) }

// ListCommits encodes the list of a range's commits.
func ListCommits(list model.Commits) (archive.Extension, error) {
	data, err := json.Marshal(list)
	return archive.Extension{Name: CommitsExtension, Data: data}, err
}

// Commits returns the commits that an archive lists, which may be none.
func Commits(source driver.Source) (model.Commits, error) {
	data, err := extensionOf(source, CommitsExtension)
	if errors.Is(err, diff.ErrNotFound) {
		return model.Commits{Commits: []model.RangeCommit{}}, nil
	}
	if err != nil {
		return model.Commits{}, driver.Classify(err)
	}
	list, err := parseCommits(data)
	return list, driver.Classify(err)
}

func extensionOf(source driver.Source, name string) ([]byte, error) {
	opened, err := archive.Open(source.Bytes, source.Size)
	if err != nil {
		return nil, err
	}
	return opened.Extension(name)
}

func parseCommits(data []byte) (model.Commits, error) {
	damaged := fmt.Errorf("%w: its list of commits is damaged", diff.ErrCorrupt)
	var list model.Commits
	// Decoding takes many times the bytes of a long list of empty commits, so that is refused first.
	var count struct{ Commits []struct{} }
	if json.Unmarshal(data, &count) != nil || len(count.Commits) > model.MaxCommits {
		return list, damaged
	}
	if json.Unmarshal(data, &list) != nil || len(list.Commits) != min(list.Total, model.MaxCommits) {
		return model.Commits{}, damaged
	}
	for _, commit := range list.Commits {
		short := len(commit.Author) <= model.MaxNameBytes && len(commit.Message) <= model.MaxMessageBytes
		if !short || isNoCommitID(commit.ID) || slices.ContainsFunc(commit.Parents, isNoCommitID) {
			return model.Commits{}, damaged
		}
	}
	return list, nil
}

// CommitArchive returns the archive of one commit, unchecked. The error is diff.ErrNotFound if source lacks it.
func CommitArchive(source driver.Source, id string) ([]byte, error) {
	return extensionOf(source, CommitPrefix+id)
}

// CheckCommit is Check for the archive of a commit, which has one view and no commits of its own.
func CheckCommit(ctx context.Context, d *driver.Driver, packed []byte, maxBytes int64) (Result, error) {
	source := sourceOfBytes(packed)
	opened, err := archive.Open(source.Bytes, source.Size)
	if err != nil {
		return Result{}, driver.Classify(err)
	}
	views := opened.Manifest.Views
	plain := len(views) == 1 && views[0].Name == archive.Contribution
	if !plain || slices.ContainsFunc(opened.Extensions(), IsOfCommits) {
		return Result{}, driver.Classify(fmt.Errorf("%w: a commit holds more than one change", diff.ErrCorrupt))
	}
	return Check(ctx, d, source, min(maxBytes, maxCommitPatchBytes))
}

// VerifyCommits checks the archive of each commit that source holds.
func VerifyCommits(ctx context.Context, d *driver.Driver, source driver.Source) error {
	list, err := Commits(source)
	for _, commit := range list.Commits {
		packed, err := CommitArchive(source, commit.ID)
		if errors.Is(err, diff.ErrNotFound) {
			continue
		}
		if err == nil {
			_, err = CheckCommit(ctx, d, packed, maxCommitPatchBytes)
		}
		if err != nil {
			return fmt.Errorf("commit %s: %w", model.ShortCommit(commit.ID), err)
		}
	}
	return err
}

func sourceOfBytes(data []byte) driver.Source {
	key := fmt.Sprintf("%x", sha256.Sum256(data))
	return driver.Source{Key: key, Size: int64(len(data)), Bytes: bytes.NewReader(data)}
}
