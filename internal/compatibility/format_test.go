package compatibility_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"regexp"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/hub/datadir"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/archive"
)

func TestArchivesGiveTheirAnswers(t *testing.T) {
	eachFixture(t, "format-*/*.quire", func(t *testing.T, path string) {
		packed := read(t, path)
		must(t, pack.Verify(t.Context(), driver.New(driver.Native()), patchtest.Source(packed)))
		byOtherRules, err := pack.CheckAnalysis(t.Context(), driver.New(driver.Native()), patchtest.Source(packed))
		must(t, err)
		s, id := publish(t, packed)
		s.check(t, strings.TrimSuffix(path, ".quire")+".json", id)

		var want map[string]any
		must(t, json.Unmarshal(read(t, strings.TrimSuffix(path, ".quire")+".stored.json"), &want))
		if overview, ok := want["overview"].(map[string]any); ok && len(byOtherRules) > 0 {
			overview["current"] = false // it compares the archive's rules with those of its reader
		}
		compare(t, "stored", stored(t, packed), want)
	})
}

// publish gives an archive to a new site.
func publish(t *testing.T, packed []byte) (site, string) {
	t.Helper()
	s := openSite(t, datadir.Dir(t.TempDir()), datadir.Stores{}, "the key of the owner")
	reply := s.ask(t, answer{Method: "POST", Path: "/api/v1/reviews?room=r&agent=a", Body: string(packed)})
	var published struct{ ID string }
	if err := json.Unmarshal(reply.Body.Bytes(), &published); err != nil || published.ID == "" {
		t.Fatalf("publish: got %d %s", reply.Code, reply.Body)
	}
	return s, published.ID
}

// stored reads what a server derives again or leaves out, and only an offline page takes from the archive itself.
func stored(t *testing.T, packed []byte) (value any) {
	t.Helper()
	a, err := archive.Open(bytes.NewReader(packed), int64(len(packed)))
	must(t, err)
	review, found := driver.New(driver.Native()).Open(patchtest.Source(packed)), map[string]any{}
	keep := func(name string) func(any, error) {
		return func(value any, err error) { must(t, err); found[name] = value }
	}
	for _, name := range a.Extensions() {
		keep("+" + name)(a.Extension(name))
	}
	description, err := review.Describe(t.Context())
	keep("authors")(description.Authors, err)
	keep("files")(review.Files(t.Context(), "", 0, 100))
	if a.HasAnalysis("") {
		keep("overview")(review.Overview(t.Context(), ""))
		keep("places")(review.Places(t.Context(), "", 0, 0, 100))
		keep("near")(review.Near(t.Context(), "", 0, 0, 100))
		for _, list := range []string{"patterns", "unique", "moves", "hints", "remaining"} {
			keep(list)(rawList(t, review, list))
		}
		keep("folders")(review.Folders(t.Context(), "", 0, 0, 100))
		keep("to_read")(review.ToRead(t.Context(), "", 0, 100))
		keep("findings")(review.Findings(t.Context(), "", 0, 100))
		keep("uses")(review.Uses(t.Context(), "", 0, 0, 100))
	}
	text, err := json.Marshal(found)
	must(t, err)
	must(t, json.Unmarshal(text, &value))
	return value
}

func TestEverySectionHasAnExample(t *testing.T) {
	fresh, err := pack.Analyse(
		t.Context(),
		driver.New(driver.Native()),
		patchtest.Source(patchtest.Pack(t, []byte(patchtest.Codemod(5)))),
		nil,
	)
	must(t, err)
	current := make([]byte, fresh.Size)
	_, err = fresh.Bytes.ReadAt(current, 0)
	must(t, err)
	kinds := sectionsOf(t, current)
	for _, kind := range specifiedSections(t) {
		kinds[kind] = 0
	}

	examples := map[string]int{}
	eachFixture(t, fmt.Sprintf("format-%d/*.quire", current[archive.HeadSize-2]), func(t *testing.T, path string) {
		sections := sectionsOf(t, read(t, path))
		maps.DeleteFunc(sections, func(_ string, size int) bool { return size == 0 })
		maps.Copy(examples, sections)
	})
	for kind := range kinds {
		if examples[kind] == 0 {
			t.Errorf("no fixture has anything in the section %s", kind)
		}
	}
}

// specifiedSections returns the tags in the tables of the specification. It also has those that few archives hold.
func specifiedSections(t *testing.T) (kinds []string) {
	t.Helper()
	spec := string(read(t, "../../docs/reference/format.md"))
	for heading, prefix := range map[string]string{"Sections": "", "The analysis": "anly/", "Extensions": "+"} {
		_, text, _ := strings.Cut(spec, "\n## "+heading+"\n")
		text, _, _ = strings.Cut(text, "\n#")
		rows := regexp.MustCompile("(?m)^\\| `([^|]+)` \\|").FindAllStringSubmatch(text, -1)
		if len(rows) == 0 {
			t.Fatalf("docs/reference/format.md lists no tags under %q", heading)
		}
		for _, row := range rows {
			for tag := range strings.SplitSeq(row[1], "`, `") {
				kinds = append(kinds, prefix+kindOf(tag))
			}
		}
	}
	return kinds
}

// kindOf drops the id from a tag such as +attachment/ID.
func kindOf(tag string) string {
	kind, _, _ := strings.Cut(tag, "/")
	return kind
}

// sectionsOf returns the bytes in each kind of section, and in each part of an analysis.
func sectionsOf(t *testing.T, packed []byte) map[string]int {
	t.Helper()
	const footerFields, analysisPrefix = 24, 8
	sizes := map[string]int{}
	for _, section := range listAt(packed[binary.LittleEndian.Uint64(packed[len(packed)-footerFields:]):]) {
		tag := string(section.bytes())
		section.number() // the patch
		section.number() // the offset
		sizes[kindOf(tag)] += section.number()
	}
	a, err := archive.Open(bytes.NewReader(packed), int64(len(packed)))
	must(t, err)
	if a.HasAnalysis("") {
		reader, err := a.Analysis("")
		must(t, err)
		analysis, err := io.ReadAll(reader)
		must(t, err)
		for _, part := range listAt(analysis[analysisPrefix:]) {
			name := "anly/" + string(part.bytes())
			sizes[name] += part.number()
		}
	}
	return sizes
}

type fields []byte

func listAt(list fields) []fields {
	records := make([]fields, list.number())
	for i := range records {
		records[i] = list.bytes()
	}
	return records
}

func (f *fields) number() int {
	value, size := binary.Uvarint(*f)
	*f = (*f)[size:]
	return int(value)
}

func (f *fields) bytes() (value []byte) {
	size := f.number()
	value, *f = (*f)[:size], (*f)[size:]
	return value
}

// rawList reads a list of the analysis with every field that the engine gives its items.
func rawList(t *testing.T, review *driver.Review, name string) (list driver.List[json.RawMessage], err error) {
	t.Helper()
	var text []byte
	must(t, review.EachRawRun(t.Context(), name, "", func(items []byte) error {
		text = append(text, items...)
		return nil
	}))
	err = json.Unmarshal([]byte("["+string(text)+"]"), &list.Items)
	list.Total = len(list.Items)
	return list, err
}
