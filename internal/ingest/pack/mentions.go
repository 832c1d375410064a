package pack

import (
	"encoding/json"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/explain"
	"github.com/quire-review/quire/internal/explain/mentions"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

// maxMentioningFiles is how many of a patch's files may have their names sought in the repository.
const maxMentioningFiles = 5000

// startMentions searches the files that did not change. A failure there, as over a damaged file that the change has
// nothing to do with, must not cost the review: its outline then says that those were not searched.
func startMentions(sources []contentSource) <-chan []archive.Extension {
	result := make(chan []archive.Extension, 1)
	go func() {
		var found []archive.Extension
		_ = driver.Recovering(func() (err error) {
			found, err = gatherMentions(sources)
			return err
		})
		result <- found
	}()
	return result
}

func gatherMentions(sources []contentSource) ([]archive.Extension, error) {
	var changes []mentions.Change
	for _, source := range sources {
		if source.Contents == nil || source.Repository == nil {
			continue
		}
		index, err := diff.OpenIndex(source.index)
		if err != nil {
			return nil, err
		}
		files := make([]diff.File, min(index.Summary.Files, maxMentioningFiles))
		for i := range files {
			if files[i], err = index.File(i); err != nil {
				return nil, err
			}
		}
		changes = append(changes, mentions.Change{Repository: source.Repository, Changed: files})
	}
	gathered, err := mentions.Gather(changes)
	if err != nil || len(gathered.Keys) == 0 {
		return nil, err
	}
	data, err := json.Marshal(gathered)
	return []archive.Extension{{Name: explain.MentionsExtension, Data: data}}, err
}
