package diff_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/diff"
)

type wholeText []byte

func (t wholeText) Chunk(position int64) ([]byte, error) { return t[position:], nil }

// FuzzIndexer requires of any input that chunks change nothing, and that the scanner finds the rows that were counted.
func FuzzIndexer(f *testing.F) {
	for _, patch := range patchtest.Fixtures(f) {
		f.Add(patch[:min(len(patch), 1500)], uint8(7))
	}
	for _, patch := range []string{
		"From 1234567abc Mon Sep 17 00:00:00 2001\nSubject: =?UTF-8?q?=C3=A9?=\n x\n\n---\ndiff --cc f\n@@@ -1,1 -1,1 +1,1 @@@\n- a\n -b\n++c\n-- \n2.4\n",
		"Only in a: x\nBinary files a/y and b/y differ\n--- a/z\t1970-01-01 00:00:00 +0000\n+++ b/z\n@@\n+a\n\n...\n-b\nSubmodule m 1234567..89abcde:\n  > c\n",
		"Index: f\n=====\n--- f\t(nonexistent)\n+++ f\n\nProperty changes on: f\n________\n+x\ncommit 1234567\n\n    s\n*** a\n--- b\n***************\n3c3\n",
	} {
		f.Add([]byte(patch), uint8(1))
	}
	f.Fuzz(func(t *testing.T, text []byte, chunk uint8) {
		parts, err := index(text, func() int { return len(text) })
		again, againErr := index(text, func() int { return int(chunk) + 1 })
		if (err == nil) != (againErr == nil) || !bytes.Equal(parts.Append(nil), again.Append(nil)) {
			t.Fatalf("chunks change the index: %v, %v", err, againErr)
		}
		if errors.Is(err, diff.ErrInvalid) || errors.Is(err, diff.ErrTooLarge) {
			return
		}
		opened, err := diff.OpenIndex(parts)
		for i := 0; err == nil && i < opened.Summary.Files; i++ {
			err = checkCounts(&diff.Patch{Index: opened, Text: wholeText(text)}, i)
		}
		if err != nil {
			t.Fatal(err)
		}
	})
}

func checkCounts(patch *diff.Patch, i int) error {
	file, err := patch.File(i)
	if err != nil || file.Rows == 0 {
		return err
	}
	scanner, err := patch.Scan(file.FirstRow)
	counts := map[diff.Kind]int64{}
	for n := int64(0); n < file.Rows && err == nil; n++ {
		var row *diff.Row
		if row, err = scanner.Next(); err == nil {
			counts[row.Kind]++
		}
	}
	if err == nil &&
		(counts[diff.KindAdded] != file.Additions || counts[diff.KindDeleted] != file.Deletions || file.Omitted != "") {
		err = errors.New("the rows of " + file.Path + " are not those counted")
	}
	return err
}
