package rowhtml

import (
	"strconv"

	"github.com/quire-review/quire/shared/diff"
)

const (
	modeFile       = "100644"
	modeExecutable = "100755"
	modeSymlink    = "120000"
	modeSubmodule  = "160000"
)

// AppendHeading appends what stands above a file's rows: the commit that it opens, if any, its header, and a note on
// each part of the change that rows cannot show.
func AppendHeading(dst []byte, file *diff.File, link string) []byte {
	if file.Commit != nil {
		dst = appendCommit(dst, file.Commit)
	}
	digits := int64(len(strconv.FormatInt(file.LastLine, 10))) // the style sheet sizes the line number columns by it
	dst = appendNumber(dst, `<header class="heading" data-digits="`, digits, `"><h2`)
	dst = appendPathTitle(dst, file)
	dst = append(dst, `><a href="`...)
	dst = appendFileLink(dst, file, link, `">`)
	dst = appendPath(dst, file)
	dst = append(dst, "</a></h2>"...)
	dst = appendStatus(dst, file.Status)
	if file.Additions > 0 || file.Deletions > 0 {
		dst = appendCount(dst, `<span class="counts"><ins>+`, file.Additions, "</ins> ")
		dst = appendCount(dst, "<del>−", file.Deletions, "</del></span>")
	}
	dst = append(dst, "</header>"...)
	return appendNotes(dst, file)
}

func appendCommit(dst []byte, commit *diff.Commit) []byte {
	dst = appendElement(dst, `<div class="commit"><strong>`, commit.Subject, "</strong>")
	dst = appendElement(dst, "<code>", commit.ID[:min(len(commit.ID), 12)], "</code>")
	dst = appendElement(dst, "<span>", commit.Author, "</span>")
	return appendElement(dst, "<span>", commit.Date, "</span></div>")
}

func appendStatus(dst []byte, status diff.Status) []byte {
	switch status {
	case diff.Added, diff.Modified, diff.Deleted, diff.Renamed, diff.Copied, diff.Untracked:
		return append(dst, `<span class="status `+status+`">`+status+"</span>"...)
	case diff.TypeChanged:
		return append(dst, `<span class="status typechange">type changed</span>`...)
	default:
		return append(dst, `<span class="status">unknown</span>`...)
	}
}

func appendNotes(dst []byte, file *diff.File) []byte {
	if note := modeNote(file); note != "" {
		dst = appendElement(dst, `<p class="note">`, note, "</p>")
	}
	if note := contentNote(file); note != "" {
		dst = appendElement(dst, `<p class="note">`, note, "</p>")
	}
	if file.Omitted != "" {
		dst = appendElement(dst, `<p class="note warning"><b>Not shown:</b> `, file.Omitted, "</p>")
	}
	if file.Warning != "" {
		dst = appendElement(dst, `<p class="note warning"><b>Warning:</b> `, file.Warning, "</p>")
	}
	return dst
}

func modeNote(file *diff.File) string {
	if modeChanged(file) {
		return "Mode changed from " + describeMode(file.OldMode) + " to " + describeMode(file.NewMode) + "."
	}
	mode := file.NewMode
	if mode == "" {
		mode = file.OldMode
	}
	switch {
	case mode == modeSymlink:
		return "Symbolic link: its content is the path that it points to."
	case mode == modeSubmodule:
		return "Submodule: only its commit is recorded here, not the changes inside it."
	case mode == modeExecutable && file.Status == diff.Added:
		return "Executable file (mode 100755)."
	}
	return ""
}

func modeChanged(file *diff.File) bool {
	return file.OldMode != "" && file.NewMode != "" && file.OldMode != file.NewMode
}

func describeMode(mode string) string {
	switch mode {
	case modeFile:
		return mode + " (file)"
	case modeExecutable:
		return mode + " (executable)"
	case modeSymlink:
		return mode + " (symbolic link)"
	case modeSubmodule:
		return mode + " (submodule)"
	}
	return mode
}

// contentNote explains why a file has no rows, unless another note already does.
func contentNote(file *diff.File) string {
	switch {
	case file.Binary:
		return "Binary file."
	case file.Rows > 0 || file.Omitted != "" || file.Warning != "":
		return ""
	case file.Status == diff.Added || file.Status == diff.Deleted:
		return "Empty file."
	case file.Status == diff.Renamed:
		return "Renamed with the same content."
	case file.Status == diff.Copied:
		return "Copied with the same content."
	case modeChanged(file):
		return ""
	}
	return "No lines changed."
}

func appendElement(dst []byte, open, text, end string) []byte {
	dst = append(dst, open...)
	dst = AppendText(dst, []byte(text))
	return append(dst, end...)
}
