package rowhtml

import (
	"strings"
	"unicode/utf8"

	"github.com/quire-review/quire/shared/diff"
)

// appendPath appends a file's folder and its name, which the style sheet cuts to one line each. A rename shows once,
// with what differs in braces: src/{payment → billing}/api/{Old.java → New.java}.
func appendPath(dst []byte, file *diff.File) []byte {
	folder, name := splitPath(file.Path)
	oldFolder, oldName := folder, name
	if file.PreviousPath != "" {
		oldFolder, oldName = splitPath(file.PreviousPath)
	}
	if oldFolder == folder {
		dst = appendFolder(dst, folder)
	} else {
		dst = appendMovedFolder(dst, oldFolder, folder)
	}
	if oldName == name {
		return appendElement(dst, "<b>", name, "</b>")
	}
	dst = appendElement(dst, `<span class="renaming">{<span class="previous">`, oldName, "</span> → ")
	return appendElement(dst, "<b>", name, "</b>}</span>")
}

// splitPath leaves the slash with the folder.
func splitPath(path string) (folder, name string) {
	at := strings.LastIndexByte(strings.TrimSuffix(path, "/"), '/') + 1
	return path[:at], path[at:]
}

// appendFolder isolates the text, since the style sheet turns the direction round to cut a folder at its start.
func appendFolder(dst []byte, folder string) []byte {
	if folder == "" {
		return dst
	}
	return appendElement(dst, `<span class="within"><span dir="ltr">`, folder, "</span></span>")
}

func appendMovedFolder(dst []byte, from, to string) []byte {
	above, below := 0, 0 // the bytes of whole folders that are the same at the start, and at the end
	for i := 0; i < min(len(from), len(to)) && from[i] == to[i]; i++ {
		if to[i] == '/' {
			above = i + 1
		}
	}
	before, after := "/"+from[above:], "/"+to[above:]
	for n := 1; n <= min(len(before), len(after)) && before[len(before)-n] == after[len(after)-n]; n++ {
		if after[len(after)-n] == '/' {
			below = n - 1
		}
	}
	changed := func(rest string) string { return strings.TrimSuffix(rest[1:len(rest)-below], "/") }
	dst = append(dst, `<span class="renaming">`...)
	dst = appendFolder(dst, to[:above])
	dst = appendElement(dst, `{<span class="previous">`, changed(before), "</span> → ")
	dst = appendElement(dst, "<span>", changed(after), "</span>}/")
	if below > 0 {
		dst = appendElement(dst, `<span class="below">`, to[len(to)-below:], "</span>")
	}
	return append(dst, "</span>"...)
}

// appendPathTitle appends an attribute with the whole of what appendPath may cut.
func appendPathTitle(dst []byte, file *diff.File) []byte {
	title := file.Path
	if file.PreviousPath != "" {
		title = file.PreviousPath + " → " + title
	}
	dst = append(dst, ` title="`...)
	for _, r := range title { // an invalid byte becomes U+FFFD
		if r == '&' || r == '"' || r == '<' || r == '>' {
			dst = appendNumber(dst, "&#", int64(r), ";")
		} else {
			dst = utf8.AppendRune(dst, r)
		}
	}
	return append(dst, '"')
}
