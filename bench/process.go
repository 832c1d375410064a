package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// output runs a command and returns what it printed.
func (b *bench) output(name string, args ...string) []byte { return b.outputIn("", name, args...) }

func (b *bench) outputIn(dir, name string, args ...string) []byte {
	var stderr bytes.Buffer
	command := exec.CommandContext(b.ctx, name, args...)
	command.Dir, command.Stderr = dir, &stderr
	out, err := command.Output()
	if err != nil {
		failf("%s %s: %w: %s", filepath.Base(name), strings.Join(args, " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return out
}

// metered runs a command, and returns its output with the whole process's time and peak memory.
func (b *bench) metered(command ...string) ([]byte, figures) { return b.meteredIn("", command...) }

func (b *bench) meteredIn(dir string, command ...string) ([]byte, figures) {
	out := b.outputIn(dir, b.meter, command...)
	cut := bytes.LastIndexByte(out, '\n') + 1
	var ms, peak float64
	if _, err := fmt.Sscan(string(out[cut:]), &ms, &peak); err != nil {
		failf("reading the meter: %w", err)
	}
	return out[:cut], figures{elapsed: ms, peakRSS: peak}
}

func parseJSON[T any](answer []byte) (value T) {
	if err := json.Unmarshal(answer, &value); err != nil {
		failf("reading %.200q: %w", answer, err)
	}
	return value
}

// pack is a trial of `quire pack` into a new file.
func (b *bench) pack(review stored, flags ...string) trial {
	return func() figures {
		archive := b.path("trial.quire")
		defer os.Remove(archive)
		_, got := b.metered(append([]string{b.quire, "pack", review.File, "-o", archive}, flags...)...)
		got[archiveSize] = fileSize(archive)
		return got
	}
}

// firstPage is a trial of `quire page` on the start of the last file.
func (b *bench) firstPage(review stored) trial { return b.page(review, 0, 0) }

func (b *bench) page(review stored, offset, textOffset int) trial {
	command := []string{b.quire, "page", review.archive, review.LastPath, "--json", "--offset", strconv.Itoa(offset)}
	if textOffset > 0 {
		command = append(command, "--single-line", "--text-offset", strconv.Itoa(textOffset))
	}
	return func() figures {
		out, got := b.metered(command...)
		checkPage(out, textOffset)
		return got
	}
}

// checkPage keeps an empty or misplaced answer from counting as a fast one.
func checkPage(answer []byte, textOffset int) {
	page := parseJSON[struct{ Lines []struct{ TextOffset int } }](answer)
	if len(page.Lines) == 0 || page.Lines[0].TextOffset != textOffset {
		failf("expected rows from text offset %d, got %.200q", textOffset, answer)
	}
}
