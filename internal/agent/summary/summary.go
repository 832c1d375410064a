// Package summary makes the short text on a review's card from an agent's final message.
package summary

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/quire-review/quire/internal/model"
)

// MaxLength is in characters.
const MaxLength = 400

// readBytes is far more than can reach a summary, even if it is all long paths.
const readBytes = 32 << 10

// A path starts at a root, a home, a drive or a share. Where quotes or a link enclose it, it may hold spaces.
// Elsewhere a folder may hold them only before a capital or a bracket, as in "Program Files (x86)".
const (
	root   = `(?:(?i:file|vscode):/+|~[\w.-]*[/\\]|[A-Za-z]:[/\\]|\\\\|\$HOME/|%\w+%\\|/)`
	letter = "[^\\s/\\\\`\"'<>()\\[\\]|*,;]"
	folder = letter + `+(?:(?:\\ | \p{Lu})` + letter + `*| \(\w+\))*[/\\]+`
	path   = root + `(?:` + folder + `)*` + letter + `*`
)

var patterns = sync.OnceValue(func() (p struct{ web, link, enclosed, bare, mail, sentence *regexp.Regexp }) {
	p.web = regexp.MustCompile(`(?i)https?://[^\s<>)]+`)
	p.link = regexp.MustCompile(`\[([^\[\]\n]*)\]\(<?` + root + `[^\n)]*\)`)
	p.enclosed = regexp.MustCompile("(^|[\\s(])([`\"'])(" + root + "[^\n`\"']*)([`\"'])")
	p.bare = regexp.MustCompile(`(^|[^\pL\pN_./\\<)\]}~-]|[\p{Han}\p{Hiragana}\p{Katakana}])(` + path + `)`)
	p.mail = regexp.MustCompile(`[\w.+-]+@[A-Za-z][\w-]*(?:\.[\w-]+)*\.[A-Za-z]{2,}`)
	p.sentence = regexp.MustCompile(`[^\d\s][.!?]["')*_]*\s|\S \S*\d[.!?]\s|[。！？]|[^:\s]\n`)
	return p
})

// Of returns the start of a message, without what it tells of the machine and its user.
func Of(message string) string {
	text := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, model.Fit(strings.TrimSpace(message), readBytes))
	var out strings.Builder
	done := 0
	for _, link := range patterns().web.FindAllStringIndex(text, -1) {
		out.WriteString(scrub(text[done:link[0]]) + text[link[0]:link[1]])
		done = link[1]
	}
	return cut(strings.TrimSpace(out.String() + scrub(text[done:])))
}

func scrub(text string) string {
	p := patterns()
	text = p.link.ReplaceAllString(text, "$1")
	text = p.enclosed.ReplaceAllStringFunc(text, func(match string) string {
		part := p.enclosed.FindStringSubmatch(match)
		if strings.Contains(part[3], " /") || strings.Contains(part[3], " -") { // a command, not one path
			return match
		}
		return part[1] + part[2] + fileName(part[3]) + part[4]
	})
	text = p.bare.ReplaceAllStringFunc(text, func(match string) string {
		part := p.bare.FindStringSubmatch(match)
		return part[1] + fileName(part[2])
	})
	return p.mail.ReplaceAllString(text, "(e-mail address)")
}

// fileName leaves alone a single name after a slash, which is a command or a route more often than a path.
func fileName(path string) string {
	names := strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' })
	if len(names) < 2 {
		return path
	}
	return names[len(names)-1]
}

// cut ends a long text after its last whole sentence or line, or else after a word.
func cut(text string) string {
	letters := []rune(text)
	if len(letters) <= MaxLength {
		return text
	}
	head := string(letters[:MaxLength])
	if unicode.IsSpace(letters[MaxLength]) {
		head += " "
	}
	if ends := patterns().sentence.FindAllStringIndex(head, -1); ends != nil {
		return strings.TrimSpace(head[:ends[len(ends)-1][1]])
	}
	head = string(letters[:MaxLength-1])
	if space := strings.LastIndexAny(head, " \t\n"); space > 0 {
		head = head[:space]
	}
	return head + "…"
}
