package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/quire-review/quire/internal/syntax"
)

const (
	mainPackage = "github.com/quire-review/quire/cmd/quire"
	// The wasm modules that the binary embeds are built from these.
	engineGuest = "github.com/quire-review/quire/wasm/engine"
	colourGuest = "github.com/quire-review/quire/wasm/colour"
)

var (
	licenceName = regexp.MustCompile(`(?i)^([a-z0-9]+[-_])?(licen[cs]e|unlicense|copying)`)
	noticeName  = regexp.MustCompile(`(?i)^(notice|patents|copyright)`)
)

// A component is a module, or Go itself.
type component struct{ name, root string }

// linked holds the folders of the packages that are in use, by component.
type linked map[component][]string

func noticesFor(t target) ([]byte, error) {
	used := linked{}
	if err := used.add(t, mainPackage); err != nil {
		return nil, err
	}
	if err := used.add("wasip1/wasm", engineGuest, colourGuest); err != nil {
		return nil, err
	}
	text, err := used.notices()
	return append(text, syntax.Licences()...), err
}

func (l linked) add(t target, packages ...string) error {
	settings, err := t.shell().Run("go", "env", "GOVERSION", "GOROOT")
	if err != nil {
		return err
	}
	goVersion, goRoot, _ := strings.Cut(settings, "\n")
	listing, err := t.shell().Run("go", append([]string{"list", "-deps", "-json=Dir,Module"}, packages...)...)
	if err != nil {
		return err
	}
	for decoder := json.NewDecoder(strings.NewReader(listing)); decoder.More(); {
		var listed struct {
			Dir    string
			Module struct {
				Path, Version, Dir string
				Main               bool
			}
		}
		if err := decoder.Decode(&listed); err != nil {
			return fmt.Errorf("read go list: %w", err)
		}
		owner := component{name: listed.Module.Path + " " + listed.Module.Version, root: listed.Module.Dir}
		if listed.Module.Path == "" {
			owner = component{name: "Go " + strings.TrimPrefix(goVersion, "go"), root: goRoot}
		}
		if !listed.Module.Main {
			l[owner] = append(l[owner], listed.Dir)
		}
	}
	return nil
}

func (l linked) notices() ([]byte, error) {
	text := []byte("Quire's binary and its WebAssembly modules include the software below, under these terms.\n")
	byName := func(a, b component) int { return strings.Compare(a.name, b.name) }
	for _, c := range slices.SortedFunc(maps.Keys(l), byName) {
		paths, err := c.legalFiles(l[c])
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			terms, err := os.ReadFile(filepath.Join(c.root, path))
			if err != nil {
				return nil, err
			}
			rule := strings.Repeat("=", 80)
			title := c.name + ": " + filepath.ToSlash(path)
			text = fmt.Appendf(text, "\n%s\n%s\n%s\n\n%s\n", rule, title, rule, bytes.TrimSpace(terms))
		}
	}
	return text, nil
}

// legalFiles looks in each package's folder and in those above it, since copied code often keeps a licence of its own.
func (c component) legalFiles(packageFolders []string) (paths []string, err error) {
	folders := map[string]bool{".": true}
	for _, folder := range packageFolders {
		if folder, err = filepath.Rel(c.root, folder); err != nil {
			return nil, fmt.Errorf("%s: %w", c.name, err)
		}
		for ; !folders[folder]; folder = filepath.Dir(folder) {
			folders[folder] = true
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		files, err := os.ReadDir(filepath.Join(c.root, folder))
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			isLegal := licenceName.MatchString(file.Name()) || noticeName.MatchString(file.Name())
			if isLegal && !file.IsDir() && filepath.Ext(file.Name()) != ".go" {
				paths = append(paths, filepath.Join(folder, file.Name()))
			}
		}
	}
	isTopLicence := func(path string) bool { return filepath.Dir(path) == "." && licenceName.MatchString(path) }
	if !slices.ContainsFunc(paths, isTopLicence) {
		return nil, fmt.Errorf("%s has no licence file in %s", c.name, c.root)
	}
	return paths, nil
}
