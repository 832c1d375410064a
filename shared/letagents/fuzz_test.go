package letagents_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"io"
	"testing"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"

	"github.com/quire-review/quire/shared/engine"
	"github.com/quire-review/quire/shared/letagents"
)

// FuzzReader requires a named error, or the patches that encoding/json finds. Each input is tried as an archive and as its JSON.
func FuzzReader(f *testing.F) {
	const snapshot = `{"captured_at":"2026-01-01T00:00:00Z","branch":null,"base_revision":null,"state":"ready","files":[{"path":"a","previous_path":null,` +
		`"status":"added","additions":1,"deletions":0,"binary":false}],"additions":1,"deletions":0,"hidden_files":0,"patch":"+\u00e9\ud83d\ude00\ud83d\n\"","patch_truncated":false}`
	document := []byte(`{"version":1,"workspace":` + snapshot + `,"contribution":` + snapshot + `}`)
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, _ = zipper.Write(document)
	_ = zipper.Close()
	f.Add(document)
	f.Add(base64.StdEncoding.AppendEncode(nil, zipped.Bytes()))
	f.Fuzz(func(t *testing.T, input []byte) {
		patches := map[string]string{}
		take := func(view string, patch io.Reader) error {
			text, err := io.ReadAll(patch)
			patches[view] = string(text)
			return err
		}
		if _, err := letagents.Read(bytes.NewReader(input), take); err != nil && engine.ErrorCode(err) == "" {
			t.Fatal(err)
		}
		_, err := letagents.ReadJSON(bytes.NewReader(input), take)
		if err != nil && engine.ErrorCode(err) == "" {
			t.Fatal(err)
		}
		var want struct{ Workspace, Contribution struct{ Patch string } }
		if err == nil && utf8.Valid(input) && json.Unmarshal(input, &want) == nil &&
			(patches["workspace"] != want.Workspace.Patch || patches["contribution"] != want.Contribution.Patch) {
			t.Fatalf("got %q, want %q", patches, want)
		}
	})
}
