// Package explain says what a change means where nothing in it repeats. An explanation is made with the analysis, and
// stored beside it as extensions: one part for each of the packages below this one.
package explain

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/explain/outline"
	"github.com/quire-review/quire/internal/explain/packages"
	"github.com/quire-review/quire/internal/sides"
	"github.com/quire-review/quire/shared/archive"
)

// The starts of the names of extensions.
const (
	partPrefix     = "explanation/"
	gatheredPrefix = "repository/"
)

// Derived is the analysis of a view, with its explanation.
type Derived struct {
	Analysis []byte
	Parts    []archive.Extension
}

// Derive analyses and explains a view. The same archive always gives the same bytes.
func Derive(
	ctx context.Context, reader *driver.Review, view *sides.View, progress driver.Progress,
) (derived Derived, err error) {
	var parsed outline.Builder
	derived.Analysis, err = reader.Analyse(ctx, view.Info.Name, driver.Watch{Progress: progress, Parsed: parsed.Add})
	if err != nil {
		return derived, err
	}
	if err := derived.addOutline(view, &parsed); err != nil {
		return derived, err
	}
	if err := derived.addPackages(ctx, view); err != nil {
		return derived, err
	}
	err = derived.addForms(ctx, view)
	return derived, err
}

func (d *Derived) addPackages(ctx context.Context, view *sides.View) error {
	changed, err := packages.Derive(ctx, view, GatheredName(view.Info.Patch, packages.Gathered))
	if err != nil {
		return err
	}
	return d.add(view, packages.Part, changed)
}

func (d *Derived) add(view *sides.View, part string, value any) error {
	data, err := json.Marshal(value)
	d.Parts = append(d.Parts, archive.Extension{Name: partName(view, part), Data: data})
	return err
}

func partName(view *sides.View, part string) string {
	return fmt.Sprintf("%s%d/%s", partPrefix, view.Info.Patch, part)
}

// Read returns a part of the explanation in an archive that has just been analysed, or that a server has.
func Read[Part any](analysed driver.Source, viewName, name string) (part Part, err error) {
	opened, err := archive.Open(analysed.Bytes, analysed.Size)
	if err != nil {
		return part, driver.Classify(err)
	}
	view, err := sides.Open(opened, viewName)
	if err != nil {
		return part, driver.Classify(err)
	}
	data, err := opened.Extension(partName(view, name))
	if err != nil {
		return part, driver.Classify(err)
	}
	err = json.Unmarshal(data, &part)
	return part, err
}

// GatheredName names the extension that holds what packing has taken from files that a patch does not change.
func GatheredName(patch int, what string) string {
	return fmt.Sprintf("%s%d/%s", gatheredPrefix, patch, what)
}

// QuotesContents reports whether an extension may hold text from outside the patch, and so goes when contents do.
func QuotesContents(extension string) bool {
	return strings.HasPrefix(extension, partPrefix) || strings.HasPrefix(extension, gatheredPrefix)
}
