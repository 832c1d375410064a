package views

import (
	"context"
	"crypto/sha256"
	"encoding/ascii85"
	"encoding/base64"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"strings"

	"github.com/a-h/templ"

	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

// chunkBytes is a multiple of 4, so only the last chunk has padding. static/src/offline/embedded.js has it too.
const chunkBytes = 192 << 10

// earlyTheme runs before the first paint, which the page's own script comes too late for.
const earlyTheme = `try{document.documentElement.dataset.theme=localStorage.quire_theme??"auto"}catch{}`

// Offline is one HTML file that needs nothing else.
type Offline struct {
	Style, Script, Worker, Icon []byte
	ColourWorker                []byte
	Engine, Colour              []byte // gzipped
	// Review and Archive are nil in the offline viewer.
	Review  *Review
	Archive io.ReaderAt
}

// FragmentLink is the link to a view within an offline page.
func FragmentLink(view string) string { return "#?view=" + url.QueryEscape(view) }

func (o *Offline) title() string {
	if o.Review == nil {
		return "Offline viewer"
	}
	return o.Review.title()
}

func (o *Offline) policy() string {
	return "default-src 'none'; script-src " + hashSource(o.Script) + " " + hashSource([]byte(earlyTheme)) +
		" 'wasm-unsafe-eval'; style-src " + hashSource(o.Style) +
		"; worker-src blob:; img-src data:; base-uri 'none'; form-action 'none'"
}

func hashSource(content []byte) string {
	sum := sha256.Sum256(content)
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func (o *Offline) iconURL() templ.SafeURL {
	return templ.SafeURL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(o.Icon))
}

// verbatim is for Quire's own scripts and styles, never for a review's text.
func verbatim(tag, attributes string, content []byte) templ.Component {
	return templ.Raw("<" + tag + attributes + ">" + string(content) + "</" + tag + ">")
}

// payload streams the engine and the archive. Chunks come from both ends in turn, because the index is at the end
// and the first rows are at the start.
func (o *Offline) payload() templ.Component {
	return templ.ComponentFunc(func(_ context.Context, w io.Writer) error {
		if err := writeText(w, "engine", base64.StdEncoding.EncodeToString(o.Engine)); err != nil || o.Review == nil {
			return err
		}
		size, buffer := o.Review.ArchiveSize, make([]byte, chunkBytes)
		chunks := (size + chunkBytes - 1) / chunkBytes
		for turn := range chunks {
			n := turn / 2
			if turn%2 == 0 {
				n = chunks - 1 - n
			}
			chunk := buffer[:min(chunkBytes, size-n*chunkBytes)]
			if read, err := o.Archive.ReadAt(chunk, n*chunkBytes); read < len(chunk) {
				return fmt.Errorf("read the archive: %w", err)
			}
			if err := writeText(w, fmt.Sprint("chunk-", n), base85(chunk)); err != nil {
				return err
			}
		}
		return nil
	})
}

// colourModule comes last, because rows can be read without it.
func (o *Offline) colourModule() templ.Component {
	return templ.ComponentFunc(func(_ context.Context, w io.Writer) error {
		return writeText(w, "colour", base64.StdEncoding.EncodeToString(o.Colour))
	})
}

func writeText(w io.Writer, id, text string) error {
	_, err := fmt.Fprintf(w, `<script type="text/plain" id="%s">%s</script>`+"\n", id, text)
	return err
}

// evenAndInert spells out Ascii85's shorthand for zeros, so that any range can be found, and keeps tags out.
var evenAndInert = strings.NewReplacer("z", "!!!!!", "<", "~")

// base85 takes five characters for every four bytes, which is 6% less than base64.
func base85(data []byte) string {
	data = append(data, make([]byte, -len(data)&3)...)
	text := make([]byte, ascii85.MaxEncodedLen(len(data)))
	return evenAndInert.Replace(string(text[:ascii85.Encode(text, data)]))
}

// withoutLinks turns each href into data-href, which the script turns back: without it they would lead nowhere.
// A review's text cannot match, since it has "<" escaped everywhere and quotes escaped within tags.
func withoutLinks(component templ.Component) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		var html strings.Builder
		if err := component.Render(ctx, &html); err != nil {
			return err
		}
		links := regexp.MustCompile(`<a((?: [\w-]+="[^"]*")*?) href="`)
		_, err := io.WriteString(w, links.ReplaceAllString(html.String(), `<a$1 data-href="`))
		return err
	})
}

// blankReview has every optional part, for a script to fill or remove.
func blankReview(picks bool) *Review {
	review := &Review{
		Summary: " ", View: archive.View{State: archive.StateReady, Branch: " "}, Totals: diff.Summary{Commits: 1},
		Repository: " ", Author: " ", blank: true, picks: picks,
	}
	for _, view := range []string{archive.Contribution, archive.Workspace} {
		review.Tabs = append(review.Tabs, Tab{View: view, Link: FragmentLink(view)})
	}
	return review
}

func (r *Review) missingWithoutScripts() string {
	var rows int64
	for _, block := range r.Blocks {
		rows += block.End - block.Offset
	}
	words := fmt.Sprintf("JavaScript is off, so this page shows %s of %s and lists %s of %s.",
		count(rows), plural(int(r.Totals.Rows), "row"),
		count(int64(len(r.List.Entries))), plural(r.Totals.Files, "file"))
	if len(r.Tabs) > 0 {
		words += " The other view is missing."
	}
	return words + " The whole review is in this file: turn JavaScript on to read all of it and to use its links."
}
