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
func (b *bench) output(name string, args ...string) ([]byte, error) {
	return b.outputIn("", name, args...)
}

func (b *bench) outputIn(dir, name string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	command := exec.CommandContext(b.ctx, name, args...)
	command.Dir, command.Stderr = dir, &stderr
	out, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w: %s", filepath.Base(name), strings.Join(args, " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return out, nil
}

// metered runs a command, and returns its output with the whole process's time and peak memory.
func (b *bench) metered(command ...string) ([]byte, figures, error) {
	return b.meteredIn("", command...)
}

func (b *bench) meteredIn(dir string, command ...string) ([]byte, figures, error) {
	out, err := b.outputIn(dir, b.meter, command...)
	if err != nil {
		return nil, nil, err
	}
	cut := bytes.LastIndexByte(out, '\n') + 1
	var ms, peak float64
	if _, err := fmt.Sscan(string(out[cut:]), &ms, &peak); err != nil {
		return nil, nil, fmt.Errorf("reading the meter: %w", err)
	}
	return out[:cut], figures{elapsed: ms, peakRSS: peak}, nil
}

// pack is a trial of `quire pack` into a new file.
func (b *bench) pack(review stored, flags ...string) trial {
	return func() (figures, error) {
		archive := filepath.Join(b.scratch, "trial.quire")
		defer os.Remove(archive)
		_, got, err := b.metered(append([]string{b.quire, "pack", review.File, "-o", archive}, flags...)...)
		if err != nil {
			return nil, err
		}
		info, err := os.Stat(archive)
		if err != nil {
			return nil, err
		}
		got[archiveSize] = float64(info.Size())
		return got, nil
	}
}

// firstPage is a trial of `quire page` on the start of the last file.
func (b *bench) firstPage(review stored) trial { return b.page(review, 0, 0) }

// deepestPage is a trial of `quire page` on the end of an extreme shape.
func (b *bench) deepestPage(review stored) trial {
	return b.page(review, review.LastRow, review.LastText)
}

func (b *bench) page(review stored, offset, textOffset int) trial {
	command := []string{b.quire, "page", review.archive, review.LastPath, "--json", "--offset", strconv.Itoa(offset)}
	if textOffset > 0 {
		command = append(command, "--single-line", "--text-offset", strconv.Itoa(textOffset))
	}
	return func() (figures, error) {
		out, got, err := b.metered(command...)
		if err != nil {
			return nil, err
		}
		return got, checkPage(out, textOffset)
	}
}

// checkPage keeps an empty or misplaced answer from counting as a fast one.
func checkPage(answer []byte, textOffset int) error {
	var page struct{ Lines []struct{ TextOffset int } }
	if json.Unmarshal(answer, &page) != nil || len(page.Lines) == 0 || page.Lines[0].TextOffset != textOffset {
		return fmt.Errorf("expected rows from text offset %d, got %.200q", textOffset, answer)
	}
	return nil
}
