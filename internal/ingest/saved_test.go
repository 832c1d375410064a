package ingest_test

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"mime/quotedprintable"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/quire-review/quire/internal/testkit/patchtest"
)

func encoded(wrap func(io.Writer) io.WriteCloser) func(string) string {
	return func(text string) string {
		var out bytes.Buffer
		w := wrap(&out)
		_, _ = io.WriteString(w, text)
		_ = w.Close()
		return out.String()
	}
}

func wide(order binary.AppendByteOrder, mark string) func(string) string {
	return func(text string) string {
		var out []byte
		for _, unit := range utf16.Encode([]rune(mark + crlf(text))) {
			out = order.AppendUint16(out, unit)
		}
		return string(out)
	}
}

func crlf(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func prefixed(prefix, text string) string {
	return prefix + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+prefix) + "\n"
}

var (
	gzipped = encoded(func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) })
	escaped = encoded(func(w io.Writer) io.WriteCloser { return quotedprintable.NewWriter(w) })
)

const mailHeader = "Received: by example.com\nFrom: Ada <ada@example.com>\nSubject: [PATCH] Mend it\n"

// savings give a patch as someone saved it. Those that only change its bytes export as the patch itself.
var savings = map[string]struct {
	save      func(string) string
	onlyBytes bool
}{
	"CRLF":                {crlf, true},
	"CR":                  {func(text string) string { return strings.ReplaceAll(text, "\n", "\r") }, true},
	"UTF-8 mark and CRLF": {func(text string) string { return "\uFEFF" + crlf(text) }, true},
	"PowerShell":          {wide(binary.LittleEndian, "\uFEFF"), true},
	"UTF-16BE, no mark":   {wide(binary.BigEndian, ""), true},
	"gzip of PowerShell's": {
		func(text string) string { return gzipped(wide(binary.LittleEndian, "\uFEFF")(text)) },
		true,
	},
	"zstd": {encoded(func(w io.Writer) io.WriteCloser {
		encoder, _ := zstd.NewWriter(w)
		return encoder
	}), true},
	"no final newline":       {func(text string) string { return strings.TrimSuffix(text, "\n") }, false},
	"CRLF, no final newline": {func(text string) string { return strings.TrimSuffix(crlf(text), "\n") }, false},
	"stripped blanks": {
		func(text string) string { return regexp.MustCompile(`(?m)[ \t]+$`).ReplaceAllString(text, "") },
		false,
	},
	"Markdown": {
		func(text string) string { return "# Fix\n\n- one\n\n```diff\n" + text + "```\n- two\n+ three\n\n---\n" },
		false,
	},
	"Markdown list": {func(text string) string {
		return "1. Apply:\n\n" + prefixed("   ", "```\n"+text+"```\n") + "\n- Then test\n"
	}, false},
	"mail body": {
		func(text string) string { return "Hello,\n\n" + text + "\nThanks,\n\n- Ada\n-- \nSent by mail\n" },
		false,
	},
	"quoted in a reply": {
		func(text string) string { return "Ada wrote:\n" + prefixed("> ", text) + "\nLooks right.\n" },
		false,
	},
	"quoted-printable": {func(text string) string {
		return crlf(mailHeader+"Content-Transfer-Encoding: quoted-printable\n\n") + escaped(text+"-- \nAda\n")
	}, false},
	"base64 attachment": {func(text string) string {
		body := regexp.MustCompile(`.{1,76}`).ReplaceAllString(base64.StdEncoding.EncodeToString([]byte(text)), "$0\n")
		return mailHeader + "Content-Type: multipart/mixed;\n boundary=\"b\"\n\n--b\n\nSee below.\n--b\nContent-Transfer-Encoding: base64\n\n" + body + "--b--\n"
	}, false},
}

func TestSavedPatchesReadLikeCleanOnes(t *testing.T) {
	fixtures := patchtest.Fixtures(t)
	long := "--- a/wide\n+++ b/wide\n@@ -1,2 +1,3 @@\n \n-a = 1\n+" + strings.Repeat("é=😀", 90_000) + "\n+\n"
	clean := string(
		slices.Concat(
			fixtures["odd_paths"],
			fixtures["renames_copies_modes_binaries"],
			[]byte(long),
			fixtures["type_change"],
		),
	)
	want := readInput(t, clean)
	for name, saving := range savings {
		got := readInput(t, saving.save(clean))
		got.files[0].Commit = nil
		got.expectClean(t, want.list())
		if !reflect.DeepEqual(got.rows, want.rows) || saving.onlyBytes && got.exported != clean {
			t.Errorf("%s: the rows or the export differ", name)
		}
		if again := readInput(t, got.exported); again.exported != got.exported {
			t.Errorf("%s: the export is decoded a second time", name)
		}
	}
}

func TestBlanksAfterHeadersAreNoPartOfAPath(t *testing.T) {
	readInput(t, "diff --git a/f b/f \n--- a/f \n+++ b/f \n@@ -1 +1 @@ \n-a\n+b\n").expectClean(t, "modified f +1 -1")
	spaced := readInput(t, "diff --git a/f  b/f \n--- a/f \t\n+++ b/f \t\n@@ -1 +1 @@\n-a\n+b\n")
	spaced.expectClean(t, "modified f  +1 -1")
}

func TestContentIsKept(t *testing.T) {
	for _, line := range []string{"crlf\r", "lone\rCR", "form\ffeed", "line\u2028separator", "NUL\x00", "caf\xe9", "\x1b[31mred\x1b[m", "=3D", "> quoted"} {
		patch := "--- a/f\n+++ b/f\n@@ -1 +1 @@\n-old\r\n+" + line + "\n"
		for _, input := range []string{patch, crlf(patch)} {
			if got := readInput(
				t,
				input,
			); !slices.Equal(got.rows[0], []string{"-1 old\r", "+1 " + line}) ||
				got.exported != patch {
				t.Errorf("%q: got rows %q", input, got.rows)
			}
		}
	}
}

func TestDamagedPatchesShowEveryChangeWithAWarning(t *testing.T) {
	const first, second = "--- a/one\n+++ b/one\n", "--- a/two\n+++ b/two\n@@ -1 +1 @@\n-x\n+y\n"
	const body = " a\n\n-b\n+c\n\n d\n-e\n+f\n"
	inputs := map[string]string{
		"no numbers":         first + "@@ ... @@\n" + body + second,
		"no hunk header":     "diff --git a/one b/one\n" + first + body + second,
		"lost blanks":        first + "@@ -1,6 +1,6 @@\n" + strings.ReplaceAll(body, " d", "d") + second,
		"a gap of dots":      first + "@@ -1,9 +1,9 @@\n" + strings.ReplaceAll(body, " d", "...") + second,
		"long, then a fence": "```\n" + first + "@@ -1,9 +1,9 @@\n" + body + "```\n- a bullet\n```\n" + second + "```\n",
		"long, then a mail":  first + "@@ -1,9 +1,9 @@\n" + body + "-- \n2.40.0\n\n" + second,
	}
	for oldLines := range 9 {
		for newLines := range 9 {
			if oldLines != 6 || newLines != 6 {
				inputs[fmt.Sprint("counts ", oldLines, newLines)] = fmt.Sprintf(
					"%s@@ -1,%d +1,%d @@\n%s%s",
					first,
					oldLines,
					newLines,
					body,
					second,
				)
			}
		}
	}
	for name, input := range inputs {
		got := readInput(t, input)
		if got.list() != "modified one +2 -2\nmodified two +1 -1" || len(got.warnings) != 1 ||
			!strings.HasPrefix(got.warnings[0], "one, line ") {
			t.Errorf("%s: got\n%s\nwith warnings %q", name, got.list(), got.warnings)
		}
	}
}

func TestAPatchCutAnywhereKeepsItsLines(t *testing.T) {
	whole := "diff --git a/f b/f\nindex 1111111..2222222 100644\n--- a/f\n+++ b/f\n@@ -1,3 +1,3 @@\n one\n-two\n+deux\n three\n"
	for size := len("diff --git a/f b/f"); size <= strings.LastIndex(whole, " three"); size++ {
		got, cut := readInput(t, whole[:size]), whole[:size]
		want := fmt.Sprintf("modified f +%d -%d", strings.Count(cut, "two\n+"), strings.Count(cut, "one\n-"))
		if got.list() != want || len(got.warnings) == 0 {
			t.Errorf("%q: got %s with warnings %q", cut, got.list(), got.warnings)
		}
	}
}
