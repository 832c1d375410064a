package explain

import (
	"bytes"
	"encoding/json"
	"io"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/explain/mentions"
	"github.com/quire-review/quire/internal/explain/outline"
	"github.com/quire-review/quire/internal/sides"
	"github.com/quire-review/quire/shared/patterns"
)

// MentionsExtension holds a mentions.Gathered, which serves all views of an archive.
const MentionsExtension = gatheredPrefix + "mentions"

func (d *Derived) addOutline(view *sides.View, parsed *outline.Builder) error {
	unparsed, err := d.unparsed(view)
	if err != nil {
		return err
	}
	built, scopes, err := parsed.Build(view, readMentions(view), unparsed)
	if err != nil {
		return err
	}
	if err := d.add(view, outline.Part, built); err != nil {
		return err
	}
	return d.add(view, outline.ScopesPart, scopes)
}

// unparsed counts the files of which the analysis had no tree.
func (d *Derived) unparsed(view *sides.View) ([]driver.Unparsed, error) {
	reader, err := patterns.Open(
		io.NewSectionReader(bytes.NewReader(d.Analysis), 0, int64(len(d.Analysis))),
		view.Patch,
	)
	if err != nil {
		return nil, err
	}
	text, err := reader.AppendOverview(nil)
	if err != nil {
		return nil, err
	}
	var overview driver.Overview
	err = json.Unmarshal(text, &overview)
	return overview.Unparsed, err
}

// readMentions returns nil for an archive without any that it can read, and the outline then says so.
func readMentions(view *sides.View) (gathered *mentions.Gathered) {
	const maxBytes = 8 << 20
	data, err := view.Archive.Extension(MentionsExtension)
	if err != nil || len(data) > maxBytes || json.Unmarshal(data, &gathered) != nil {
		return nil
	}
	return gathered
}
