package pack

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

const historyExtension = "history"

// History says where a change stands among the commits, so that a server without git can tell how its base moved.
type History struct {
	// Ancestors has the starts of the ids of the base revision and the latest commits before it, with spaces between.
	Ancestors string `json:"ancestors"`
	// Head is the commit on the new side, unless that has uncommitted work.
	Head string `json:"head,omitempty"`
	// OwnBase says that the base revision is counted on the change's own branch, so that committing moves it.
	OwnBase bool `json:"own_base,omitempty"`
}

func writeHistory(w *archive.Writer, view ViewSpec) error {
	if view.History == nil {
		return nil
	}
	data, err := json.Marshal(view.History())
	if err != nil {
		return err
	}
	return w.Extend(archive.Extension{Name: historyExtension, Data: data})
}

// ReadHistory returns an empty history for an archive that has none, or one of a form that it does not know.
func ReadHistory(a *archive.Archive) (history History, err error) {
	const maxBytes = 1 << 20
	data, err := a.Extension(historyExtension)
	if err != nil && !errors.Is(err, diff.ErrNotFound) {
		return History{}, err
	}
	if len(data) > maxBytes || json.Unmarshal(data, &history) != nil {
		return History{}, nil //nolint:nilerr // it only chooses words
	}
	return history, nil
}

// Holds reports whether a commit is known to be the base revision, or to come before it.
func (h History) Holds(commit string) bool {
	for ancestor := range strings.FieldsSeq(h.Ancestors) {
		if strings.HasPrefix(commit, ancestor) {
			return true
		}
	}
	return false
}

// Beyond counts the commits that this history has and another lacks. ok is false if the two do not meet.
func (h History) Beyond(other History) (count int, ok bool) {
	known := map[string]bool{}
	for ancestor := range strings.FieldsSeq(other.Ancestors) {
		known[ancestor] = true
	}
	// The lists end at different commits, so nothing counts after the last one that they share.
	unshared := 0
	for ancestor := range strings.FieldsSeq(h.Ancestors) {
		if known[ancestor] {
			count, ok = unshared, true
		} else {
			unshared++
		}
	}
	return count, ok
}
