package patterns

import (
	"encoding/binary"

	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/folding"
	"github.com/quire-review/quire/shared/internal/tokens"
	"github.com/quire-review/quire/shared/traits"
)

const (
	maxParsedBytes = 1 << 20 // of one side of a file
	// A view's files are parsed until parseBudget is spent, counting both sides. Past giantPatch bytes of patch that
	// would reach only a small part of them, and take longer than all the rest.
	parseBudget, giantPatch, giantBudget = 32 << 20, 64 << 20, 2 << 20
	// roundBytes is how much source the host is given at once.
	roundBytes = 2 << 20
	// filesPerStep is low because each may need a frame of the contents.
	filesPerStep = 64
)

// A loader reads what the patch does not say of a file, and has the host parse it.
type loader struct {
	canParse bool
	spent    int64

	// loaded is how many parts it has done of those that wait. ready says that these can join the batch.
	loaded int
	ready  bool
	// sources is the request to the host, for the parts in parsing, and reply the answer.
	parsing        []*folding.Part
	sources, reply []byte
}

// UseParser says, before the first step, that the caller will answer ToParse.
func (a *Analyser) UseParser() { a.loader.canParse = true }

// ToParse returns the files that should be parsed before the next step, or nothing. docs/internals/engine.md has
// their form, and that of the reply.
func (a *Analyser) ToParse() []byte {
	if !a.loader.ready {
		return nil
	}
	return a.loader.sources
}

// Parsed takes the reply to ToParse, which must stay as it is until the next step has ended.
func (a *Analyser) Parsed(reply []byte) { a.loader.reply = reply }

func (l *loader) load(source *archive.Archive, view string, patch *diff.Patch, parts []*folding.Part) error {
	for end := min(len(parts), l.loaded+filesPerStep); l.loaded < end && len(l.sources) < roundBytes; l.loaded++ {
		p := parts[l.loaded]
		found, err := traits.Of(source, view, patch, &p.File)
		if err != nil {
			return err
		}
		if p.Generated = found.Fold != ""; p.Generated || len(p.Edits) == 0 {
			continue
		}
		if p.Unparsed, err = l.loadContents(source, view, patch, p, found.After); err != nil {
			return err
		}
	}
	l.ready = l.loaded == len(parts) || len(l.sources) >= roundBytes
	return nil
}

func (l *loader) loadContents(
	source *archive.Archive, view string, patch *diff.Patch, p *folding.Part, after *traits.Side,
) (folding.Unparsed, error) {
	if language := tokens.LanguageOf(p.File.Path); !language.Grammar {
		return folding.NoGrammar, nil
	}
	if source == nil {
		return folding.NoContents, nil
	}
	// A new or deleted file is whole in its rows.
	// It is still read as the others are, or no move between them would be found.
	inRows := p.File.Status == diff.Added || p.File.Status == diff.Deleted
	has, err := source.HasContents(view)
	switch {
	case err != nil || !has || !inRows && after == nil:
		return folding.NoContents, err
	case !p.First || !p.Last || !inRows && after.Size > maxParsedBytes:
		return folding.TooLarge, nil
	case l.spent >= parseBudget || patch.Summary.Bytes > giantPatch && l.spent >= giantBudget:
		return folding.OverBudget, nil
	}
	contents, _, err := source.Content(view, p.File.Index, false)
	if err != nil || !p.UseContents(contents) {
		return folding.NoContents, err
	}
	return l.ask(p), nil
}

func (l *loader) ask(p *folding.Part) folding.Unparsed {
	before, after := p.Source(true), p.Source(false)
	l.spent += int64(len(before) + len(after))
	switch {
	case max(len(before), len(after)) > maxParsedBytes:
		return folding.TooLarge
	case !l.canParse:
		return folding.NoParser
	}
	for _, field := range [][]byte{[]byte(p.File.Path), before, after} {
		l.sources = binary.AppendUvarint(l.sources, uint64(len(field)))
		l.sources = append(l.sources, field...)
	}
	l.parsing = append(l.parsing, p)
	return folding.Parsed
}

// handOver adds the loaded parts to a batch, and returns the others.
func (l *loader) handOver(parts []*folding.Part, batch *folding.Batch) []*folding.Part {
	for i, p := range parts[:l.loaded] {
		var streams *[2][]byte
		if len(l.parsing) > 0 && l.parsing[0] == p {
			l.parsing = l.parsing[1:]
			streams, p.Unparsed = l.nextReply()
		}
		batch.Add(p, streams)
		parts[i] = nil
	}
	rest := parts[l.loaded:]
	*l = loader{canParse: l.canParse, spent: l.spent}
	return rest
}

func (l *loader) nextReply() (*[2][]byte, folding.Unparsed) {
	var fields [3][]byte
	for i := range fields {
		size, used := binary.Uvarint(l.reply)
		if used <= 0 || size > uint64(len(l.reply)-used) {
			return nil, folding.NoParser
		}
		fields[i], l.reply = l.reply[used:used+int(size)], l.reply[used+int(size):]
	}
	if skipped := fields[0]; len(skipped) > 0 {
		return nil, min(max(folding.Unparsed(skipped[0]), folding.NoGrammar), folding.TooComplex)
	}
	return &[2][]byte{fields[1], fields[2]}, folding.Parsed
}
