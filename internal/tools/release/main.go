// Command release builds an archive of Quire for each platform, and their checksums. Run it from the top of the checkout.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A target is a platform, as Go names it.
type target struct{ os, arch string }

var allTargets = []target{
	{"linux", "amd64"}, {"linux", "arm64"}, {"darwin", "amd64"}, {"darwin", "arm64"}, {"windows", "amd64"}, {"windows", "arm64"},
}

func (t target) String() string { return t.os + "/" + t.arch }

func (t target) environment() []string {
	return []string{"GOOS=" + t.os, "GOARCH=" + t.arch, "CGO_ENABLED=0"}
}

func main() {
	folder := flag.String("o", "dist", "the `folder` to write to")
	version := flag.String("version", "", "the `version` to stamp in; by default what git describe says")
	targets := flag.String("targets", "", "the `platforms`, such as \"linux/amd64 darwin/arm64\"; by default all")
	flag.Parse()
	if err := release(*folder, *version, *targets); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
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
	if err := os.Remove(sumsPath); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var sums strings.Builder
	for _, t := range targets {
		entries, err := contentsFor(t, version)
		if err != nil {
			return fmt.Errorf("%s: %w", t, err)
		}
		name, sum, err := writeArchive(folder, t, version, entries)
		if err != nil {
			return fmt.Errorf("%s: %w", t, err)
		}
		fmt.Fprintf(&sums, "%x  %s\n", sum, name)
		fmt.Println(filepath.Join(folder, name))
	}
	return os.WriteFile(sumsPath, []byte(sums.String()), 0o644)
}

func parseTargets(list string) (targets []target, err error) {
	for name := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
		system, arch, _ := strings.Cut(name, "/")
		t := target{system, arch}
		if !slices.Contains(allTargets, t) {
			return nil, fmt.Errorf("%q is no target; choose from %v", name, allTargets)
		}
		if !slices.Contains(targets, t) {
			targets = append(targets, t)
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
		described, err := output(nil, "git", "describe", "--tags", "--always", "--dirty")
		if err != nil {
			return "", fmt.Errorf("name a version, since git gives none: %w", err)
		}
		version = described
	}
	if !safeVersion.MatchString(version) {
		return "", fmt.Errorf("the version %q must start with a letter or digit, and hold only those and . + _ -", version)
	}
	return version, nil
}

func contentsFor(t target, version string) ([]entry, error) {
	notices, err := noticesFor(t)
	if err != nil {
		return nil, err
	}
	program, err := build(t, version)
	if err != nil {
		return nil, err
	}
	manual, err := readManual()
	return append([]entry{program, {"THIRD_PARTY_NOTICES.txt", 0o644, notices}}, manual...), err
}

func build(t target, version string) (entry, error) {
	program := entry{name: "quire", mode: 0o755}
	if t.os == "windows" {
		program.name += ".exe"
	}
	scratch, err := os.MkdirTemp("", "quire-release-")
	if err != nil {
		return program, err
	}
	defer os.RemoveAll(scratch)
	path := filepath.Join(scratch, program.name)
	if _, err := output(t.environment(), "go", "build", "-trimpath", "-ldflags=-s -w -X main.version="+version, "-o", path, mainPackage); err != nil {
		return program, err
	}
	program.data, err = os.ReadFile(path)
	return program, err
}

func readManual() (entries []entry, err error) {
	var pages []string
	err = filepath.WalkDir("docs", func(path string, file fs.DirEntry, err error) error {
		if err == nil && !file.IsDir() && !strings.HasPrefix(file.Name(), ".") {
			pages = append(pages, path)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, path := range append(pages, "README.md") {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry{filepath.ToSlash(path), 0o644, data})
	}
	return entries, nil
}

func output(environment []string, name string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(context.Background(), name, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), environment...), &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s", name, args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return strings.TrimSpace(string(stdout)), nil
}
