package atomicfile_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/quire-review/quire/internal/atomicfile"
)

func TestOnlySuccessReplacesTheFile(t *testing.T) {
	for want, outcome := range map[string]error{"new": nil, "old": errors.New("broken")} {
		folder := t.TempDir()
		path := filepath.Join(folder, "out")
		if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
			t.Fatal(err)
		}
		before, _ := os.Stat(path)
		err := atomicfile.Write(path, func(w io.Writer) error {
			_, err := io.WriteString(w, "new")
			return errors.Join(err, outcome)
		})
		got, _ := os.ReadFile(path)
		entries, _ := os.ReadDir(folder)
		if !errors.Is(err, outcome) || string(got) != want || len(entries) != 1 {
			t.Errorf("got %q, %d files and %v; want %q, 1 file and %v", got, len(entries), err, want, outcome)
		}
		if after, _ := os.Stat(path); after.Mode() != before.Mode() {
			t.Errorf("got mode %v, want %v", after.Mode(), before.Mode())
		}
	}
}
