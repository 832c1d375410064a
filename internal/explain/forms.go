package explain

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/explain/readable"
	"github.com/quire-review/quire/internal/sides"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

// EncodingsName names the extension that has, as JSON, the encoding attribute of a patch's files by their position.
func EncodingsName(patch int) string { return GatheredName(patch, "encodings") }

// Encodings reads that extension. One that is missing or malformed names none.
func Encodings(view *sides.View) (map[int]string, error) {
	data, err := view.Archive.Extension(EncodingsName(view.Info.Patch))
	if err != nil && !errors.Is(err, diff.ErrNotFound) {
		return nil, err
	}
	var encodings map[int]string
	if json.Unmarshal(data, &encodings) != nil {
		clear(encodings)
	}
	return encodings, nil
}

// Form makes the readable form of the file at a place. It needs no analysis.
func Form(ctx context.Context, reader *driver.Review, source driver.Source, at driver.Position) (readable.Form, error) {
	file, err := reader.File(ctx, at)
	if err != nil {
		return readable.Form{}, err
	}
	form, err := formOf(source, at.View, file.Index)
	return form, driver.Classify(err)
}

func formOf(source driver.Source, viewName string, position int) (form readable.Form, err error) {
	opened, err := archive.Open(source.Bytes, source.Size)
	if err != nil {
		return form, err
	}
	forms := &readable.Reader{}
	if forms.View, err = sides.Open(opened, viewName); err != nil {
		return form, err
	}
	if forms.Encodings, err = Encodings(forms.View); err != nil {
		return form, err
	}
	file, err := forms.View.Patch.File(position)
	if err != nil {
		return form, err
	}
	return forms.Form(&file)
}

// addForms stores the forms as HTML for browsers, each in a part of its own, and a part that lists them.
func (d *Derived) addForms(ctx context.Context, view *sides.View) error {
	encodings, err := Encodings(view)
	if err != nil {
		return err
	}
	forms := &readable.Reader{View: view, Encodings: encodings}
	index, err := forms.Index(ctx)
	if err != nil {
		return err
	}
	for _, entry := range index.Files {
		if entry.HTML == "" {
			continue
		}
		var html bytes.Buffer
		encoder := json.NewEncoder(&html)
		encoder.SetEscapeHTML(false) // which would double its size
		if err := encoder.Encode(entry.HTML); err != nil {
			return err
		}
		name := partName(view, fmt.Sprint("readable/", entry.File))
		d.Parts = append(d.Parts, archive.Extension{Name: name, Data: html.Bytes()})
	}
	return d.add(view, "readable", index)
}
