package decode_test

import (
	"bytes"
	"errors"
	"io"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/quire-review/quire/shared/decode"
	"github.com/quire-review/quire/shared/diff"
)

func decoded(source io.Reader) (text []byte, changed bool, err error) {
	patch, changed, err := decode.Open(source)
	if err == nil {
		text, err = io.ReadAll(io.LimitReader(patch, 1<<20))
	}
	return text, changed, err
}

// FuzzDecoder requires of any input a named error or the same text however it arrives, untouched unless it says otherwise.
func FuzzDecoder(f *testing.F) {
	const patch = "--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\n+b\n"
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, _ = io.WriteString(zipper, patch)
	_ = zipper.Close()
	for _, seed := range []string{
		patch, zipped.String(), string(zstd.EncodeTo(nil, []byte(patch))), "\xff\xfea\x00\r\x00\n\x00\x3d\xd8\x00\xde", "\xef\xbb\xbf> @@ -1 +1 @@\r\n>\r\n> +a\r\n",
		"\x1b[1mdiff --git a b\x1b[m\n\x1b[36m@@ -1 +1 @@\x1b[m\n\x1b[32m+\x1b[m\x1b[41m \x1b[m\n\n",
		"Subject: s\nContent-Type: a; format=flowed; boundary=b\nContent-Transfer-Encoding: quoted-printable\n\n a=3D=\nb\n--b\nContent-Transfer-Encoding: base64\n\nYQ==\n\nFrom a 1:2:3 4\n",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		text, changed, err := decoded(bytes.NewReader(input))
		if errors.Is(err, diff.ErrInvalid) || errors.Is(err, diff.ErrTooLarge) {
			return
		}
		if err != nil || !changed && !bytes.HasPrefix(input, text) {
			t.Fatalf("got %q, changed %v, %v", text, changed, err)
		}
		if slowly, _, err := decoded(
			iotest.OneByteReader(bytes.NewReader(input)),
		); err != nil ||
			!bytes.Equal(slowly, text) {
			t.Fatalf("byte by byte: got %q, %v; want %q", slowly, err, text)
		}
	})
}
