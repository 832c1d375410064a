package mcpserver

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/model"
)

func TestFit(t *testing.T) {
	t.Parallel()
	half := strings.Repeat("x", listBytes/2-len(`"",`))
	for name, test := range map[string]struct {
		items []string
		want  int
	}{
		"nothing":                     {nil, 0},
		"exactly the budget":          {[]string{half, half, ""}, 2},
		"one byte more":               {[]string{half, half + "x"}, 1},
		"a first item of any size":    {[]string{half + half + half, ""}, 1},
		"escapes count":               {[]string{half, strings.ReplaceAll(half, "x", "\n")}, 1},
		"markup is left as it stands": {[]string{half, strings.ReplaceAll(half, "x", "<")}, 2},
	} {
		if got := fit(test.items); len(got) != test.want || got == nil {
			t.Errorf("%s: got %d items (nil: %v), want a list of %d", name, len(got), got == nil, test.want)
		}
	}
}

func TestClipAll(t *testing.T) {
	t.Parallel()
	longest := strings.Repeat("é", 400)
	for _, test := range []struct{ notes, want []string }{
		{nil, nil},
		{[]string{longest, longest + "é"}, []string{longest, longest + "…"}},
		{strings.Fields("a b c d e"), strings.Fields("a b c d e")},
		{strings.Fields("a b c d e f g"), append(strings.Fields("a b c d e"), "… and 2 more on the review's page")},
	} {
		if got := clipAll(test.notes); !slices.Equal(got, test.want) {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestPartsOfAnAttachmentMakeUpTheWhole(t *testing.T) {
	t.Parallel()
	const png = "\x89PNG\r\n\x1a\n"
	for name, test := range map[string]struct{ content, form string }{
		"text of wide letters": {"a" + strings.Repeat("€", listBytes), "text"},
		"text full of escapes": {strings.Repeat("\x01", listBytes), "text"},
		"a NUL":                {strings.Repeat("a", listBytes) + "\x00", "data"},
		"an image":             {png + strings.Repeat("\x00", listBytes), "image"},
		"too large an image":   {png + strings.Repeat("\x00", maxImageBytes), "data"},
	} {
		content, got := []byte(test.content), map[string][]byte{}
		for from := new(0); from != nil; {
			part, err := attachmentPart(content, *from)
			if err != nil || encodedSize(part) > listBytes+100 {
				t.Fatalf("%s: got %d bytes and error %v at %d", name, encodedSize(part), err, *from)
			}
			got["text"] = append(got["text"], part.Text...)
			got["data"] = append(got["data"], part.Data...)
			if part.image != nil {
				got["image"] = part.image.Data
			}
			from = part.NextOffset
		}
		if !bytes.Equal(got[test.form], content) {
			t.Errorf("%s: got %d bytes as %s, want all %d", name, len(got[test.form]), test.form, len(content))
		}
	}
	if _, err := attachmentPart([]byte("abc"), 4); !model.HasCode(err, model.CodeBadRequest) {
		t.Errorf("past the end: got %v, want bad_request", err)
	}
}

func TestCutPage(t *testing.T) {
	t.Parallel()
	long := fmt.Sprintf(`{"kind":"added","text":%q}`, strings.Repeat("x", listBytes*2/3))
	for _, test := range []struct{ name, page, want string }{
		{"the last page", `{"lines":[],"nextOffset":null}`, `{"lines":[],"next_offset":null,"included":false}`},
		{
			"a row that goes on",
			`{"lines":[{"text":"a"},{"text":"b","nextTextOffset":9}],"nextOffset":12,"included":true}`,
			`{"lines":[{"kind":"","text":"a"},{"kind":"","text":"b","rest":{"offset":11,"text_offset":9}}],` +
				`"next_offset":12,"included":true}`,
		},
		{
			"rows that do not fit",
			`{"lines":[` + long + `,` + long + `],"nextOffset":null}`,
			`{"lines":[` + long + `],"next_offset":11,"included":false}`,
		},
	} {
		page, err := cutPage(json.RawMessage(test.page), 10)
		if got, _ := encode(page); err != nil || string(got) != test.want {
			t.Errorf("%s: got %.200s and error %v, want %.200s", test.name, got, err, test.want)
		}
	}
}
