package anchor

import (
	"context"
	"slices"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/diff"
)

const (
	sampleLines = 24
	// sampledLines is how far into a file its sample is taken.
	sampledLines = 5000
)

// A fileSample finds a file again under a new name where no view shows the rename: the file was new, or has grown too
// much for git to pair it with its old self.
type fileSample struct {
	// Keys are the lowest of its lines with words, which is as good as a random choice.
	Keys []key `json:"keys"`
	// Lookalikes are the other files that had those lines already.
	Lookalikes []string `json:"lookalikes,omitempty"`
}

func (f *finder) sampleKeys(ctx context.Context, file diff.File) (keys []key, err error) {
	t, err := readLines(ctx, f.review, f.view.Name, file, model.SideAfter, 1, sampledLines)
	if err != nil {
		return nil, err
	}
	for k := range t.numbers {
		if k.hasWords() && k != fileStart && k != fileEnd {
			keys = append(keys, k)
		}
	}
	slices.Sort(keys)
	return keys[:min(len(keys), sampleLines)], nil
}

func (f *finder) sampleOf(ctx context.Context, file diff.File) (sample fileSample, err error) {
	if sample.Keys, err = f.sampleKeys(ctx, file); err != nil {
		return sample, err
	}
	holders, err := f.holders(ctx, sample, file.Path)
	for _, other := range holders {
		sample.Lookalikes = append(sample.Lookalikes, other.Path)
	}
	return sample, err
}

// holders returns the other files that have at least half of a sample.
func (f *finder) holders(ctx context.Context, sample fileSample, own string) (found []diff.File, err error) {
	if len(sample.Keys) == 0 {
		return nil, nil
	}
	files, err := f.grownFiles(ctx)
	for _, t := range files {
		held := 0
		for _, k := range sample.Keys {
			held += min(len(t.numbers[k]), 1)
		}
		if 2*held >= len(sample.Keys) && t.file.Path != own && !slices.Contains(sample.Lookalikes, t.file.Path) {
			found = append(found, t.file)
		}
	}
	return found, err
}

// orRenamed returns the one file that a file which is gone has become, or else gone.
func (f *finder) orRenamed(ctx context.Context, a *Anchor, gone Result) (Result, error) {
	files, err := f.holders(ctx, a.Sample, a.Place.Path)
	// A file that had its name before is no renamed one, unless the rename was undone.
	files = slices.DeleteFunc(files, func(file diff.File) bool {
		return file.Status == diff.Modified && file.Path != a.PreviousPath
	})
	if len(files) == 1 {
		return Result{Place: filePlace(f.view.Name, files[0])}, err
	}
	return gone, err
}
