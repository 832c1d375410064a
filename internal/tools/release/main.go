// Command release builds an archive of Quire for each platform, and their checksums. Run it from the top of the
// checkout.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/quire-review/quire/internal/tools/shell"
)

// A target is a platform, as OS/ARCH in Go's names.
type target string

var allTargets = []target{
	"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64",
}

func (t target) isWindows() bool { return strings.HasPrefix(string(t), "windows/") }

// shell is one in which go builds for the target.
func (t target) shell() shell.Shell {
	system, arch, _ := strings.Cut(string(t), "/")
	return shell.Shell{Env: []string{"GOOS=" + system, "GOARCH=" + arch, "CGO_ENABLED=0"}}
}

func main() {
	folder := flag.String("o", "dist", "the `folder` to write to")
	version := flag.String("version", "", "the `version` to stamp in; by default what git describe says")
	targets := flag.String("targets", "", "the `platforms`, such as \"linux/amd64 darwin/arm64\"; by default all")
	flag.Parse()
	log.SetFlags(0)
	if err := release(*folder, *version, *targets); err != nil {
		log.Fatalln("release:", err)
	}
}

func release(folder, version, targetList string) error {
	targets, err := parseTargets(targetList)
	if err != nil {
		return err
	}
	if version, err = chooseVersion(version); err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	// An earlier run's checksums must not outlive the archives that this one replaces.
	sumsPath := filepath.Join(folder, "SHA256SUMS")
	if err := os.RemoveAll(sumsPath); err != nil {
		return err
	}
	var sums []byte
	for _, t := range targets {
		entries, err := contentsFor(t, version)
		if err != nil {
			return fmt.Errorf("%s: %w", t, err)
		}
		name, packed, err := pack(t, version, entries)
		if err != nil {
			return fmt.Errorf("%s: %w", t, err)
		}
		if err := os.WriteFile(filepath.Join(folder, name), packed, 0o644); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(packed), name)
		fmt.Println(filepath.Join(folder, name))
	}
	return os.WriteFile(sumsPath, sums, 0o644)
}

func parseTargets(list string) (targets []target, err error) {
	for name := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
		if !slices.Contains(allTargets, target(name)) {
			return nil, fmt.Errorf("%q is no target; choose from %v", name, allTargets)
		}
		if !slices.Contains(targets, target(name)) {
			targets = append(targets, target(name))
		}
	}
	if targets == nil {
		return allTargets, nil
	}
	return targets, nil
}

// safeVersion matches what can stand in a file's name and in the linker's flags.
var safeVersion = regexp.MustCompile(`^[0-9A-Za-z][0-9A-Za-z.+_-]*$`)

func chooseVersion(version string) (string, error) {
	if version == "" {
		described, err := shell.Shell{}.Run("git", "describe", "--tags", "--always", "--dirty")
		if err != nil {
			return "", fmt.Errorf("name a version, since git gives none: %w", err)
		}
		version = described
	}
	if !safeVersion.MatchString(version) {
		return "", fmt.Errorf(
			"the version %q must start with a letter or digit, and hold only those and . + _ -", version)
	}
	return version, nil
}
