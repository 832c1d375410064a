package setup

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/quire-review/quire/internal/atomicfile"
	"github.com/quire-review/quire/internal/terminal"
)

const (
	byteOrderMark = "\uFEFF"
	maxFileBytes  = 256 << 20
)

// An Edit is what is to become of one file.
type Edit struct {
	Path          string
	Before, After string
	Existed       bool
	Delete        bool
	// receipt names a copy of Before, kept where taking Quire out would not give it back: an empty "hooks" of the
	// user's looks like one that Quire has emptied.
	receipt     string
	keepReceipt bool
}

// Changes reports whether there is anything to do.
func (e Edit) Changes() bool { return e.Delete || e.After != e.Before }

// ChangedLines shows the lines that only one text has. It leaves out the rest, where settings keep their secrets.
func (e Edit) ChangedLines() string {
	return linesOnlyIn(e.Before, e.After, "- ") + linesOnlyIn(e.After, e.Before, "+ ")
}

func linesOnlyIn(text, other, sign string) string {
	shared := map[string]int{}
	for line := range strings.Lines(other) {
		shared[strings.TrimRight(line, ",\r\n")]++
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		key := strings.TrimRight(line, ",\r\n")
		shared[key]--
		if shared[key] < 0 {
			out.WriteString(sign + terminal.Code(strings.TrimRight(line, "\r\n")) + "\n")
		}
	}
	return out.String()
}

// Install plans to add the hooks and the MCP entry. Receipts is a private folder, which Remove reads.
func (t Target) Install(options Options, receipts string) ([]Edit, error) {
	flags, err := options.flags()
	if err != nil {
		return nil, err
	}
	return t.plan(func(e *Edit) (err error) {
		if e.After, err = t.with(e.Path, e.Before, flags); err != nil || !e.Changes() {
			return err
		}
		bare, err := t.without(e.Path, e.After)
		if earlier, _ := t.without(e.Path, e.Before); earlier == e.Before {
			e.receipt = receiptPath(receipts, e.Path, bare)
			e.keepReceipt = e.Existed && (bare != e.Before || isBlank(bare))
		}
		return err
	})
}

// Remove plans to take out what Install adds. A file that holds nothing else goes, unless it was there before.
func (t Target) Remove(receipts string) ([]Edit, error) {
	return t.plan(func(e *Edit) (err error) {
		if e.After, err = t.without(e.Path, e.Before); err != nil || !e.Changes() {
			return err
		}
		e.receipt = receiptPath(receipts, e.Path, e.After)
		if original, err := os.ReadFile(e.receipt); err == nil {
			e.After = string(original)
		} else if info, err := os.Lstat(e.Path); err == nil {
			e.Delete = info.Mode().IsRegular() && isBlank(e.After)
		}
		return nil
	})
}

// plan fails before anything is written if one of the files cannot be understood.
func (t Target) plan(fill func(*Edit) error) (edits []Edit, err error) {
	for _, path := range slices.Compact([]string{t.layout().hooksPath, t.layout().serversPath}) {
		e := Edit{Path: path}
		if e.Before, e.Existed, err = read(path); err == nil {
			err = fill(&e)
		}
		if err != nil {
			return nil, fmt.Errorf("%s is left alone: %w", path, err)
		}
		edits = append(edits, e)
	}
	return edits, nil
}

func read(path string) (text string, exists bool, err error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if _, err := os.Lstat(path); err == nil {
			return "", false, errors.New("it is a link to a file that does not exist")
		}
		return "", false, nil
	case err != nil:
		return "", false, err
	case !info.Mode().IsRegular() || info.Size() > maxFileBytes:
		return "", false, fmt.Errorf("it is not a file of at most %d MiB", maxFileBytes>>20)
	}
	content, err := os.ReadFile(path)
	return string(content), true, err
}

func (t Target) with(path, text, flags string) (string, error) {
	return rewrite(path, text, addServerTOML, func(d *document) (err error) {
		if path == t.layout().hooksPath {
			err = t.addHooks(d, flags)
		}
		if path == t.layout().serversPath && err == nil {
			err = t.addServer(d)
		}
		return err
	})
}

func (t Target) without(path, text string) (string, error) {
	return rewrite(path, text, removeServerTOML, func(d *document) error {
		if path == t.layout().hooksPath {
			t.removeHooks(d)
		}
		if path == t.layout().serversPath {
			removeServer(d)
		}
		return nil
	})
}

func rewrite(path, text string, editTOML func(string) (string, error), editJSON func(*document) error) (string, error) {
	body := strings.TrimPrefix(text, byteOrderMark)
	mark := text[:len(text)-len(body)]
	if filepath.Ext(path) == ".toml" {
		body, err := editTOML(body)
		return mark + body, err
	}
	d, err := parseDocument(body)
	if err != nil {
		return "", err
	}
	unedited := d.String()
	if err := editJSON(d); err != nil || d.String() == unedited {
		return text, err
	}
	_, err = parseDocument(d.String())
	return mark + d.String(), err
}

func isBlank(text string) bool {
	return slices.Contains([]string{"", "{}", `{"version":1}`}, strings.Join(strings.Fields(text), ""))
}

// receiptPath depends on the content, so that a receipt never undoes what the user has changed since.
func receiptPath(folder, path, bare string) string {
	return filepath.Join(folder, fmt.Sprintf("%.16x", sha256.Sum256([]byte(path+"\x00"+bare))))
}

// Apply writes the file, unless someone else has done so since it was read.
func (e Edit) Apply() error {
	if !e.Changes() {
		return nil
	}
	if now, _, err := read(e.Path); err != nil || now != e.Before {
		return fmt.Errorf("%s has just been changed by another program; try again", e.Path)
	}
	if e.keepReceipt {
		if err := write(e.receipt, e.Before, 0o700); err != nil {
			return err
		}
	}
	var err error
	if !e.Delete {
		err = write(e.Path, e.After, 0o777)
	} else if err = os.Remove(e.Path); err == nil {
		removeEmptyFolder(filepath.Dir(e.Path))
	}
	if err == nil && !e.keepReceipt && e.receipt != "" {
		_ = os.Remove(e.receipt) // most files have none
	}
	return err
}

func removeEmptyFolder(path string) {
	isAgents := slices.Contains([]string{".claude", ".codex", ".cursor", ".gemini"}, filepath.Base(path))
	if info, err := os.Lstat(path); err == nil && info.IsDir() && isAgents {
		_ = os.Remove(path) // fails unless it is empty
	}
}

func write(path, text string, folderMode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), folderMode); err != nil {
		return err
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}
