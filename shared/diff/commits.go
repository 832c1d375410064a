package diff

import (
	"mime"
	"strings"
)

// maxCommitField bounds a subject or a name.
const maxCommitField = 1000

// The forms in which a commit is described.
type commitForm uint8

const (
	noCommit commitForm = iota
	logForm             // git log and hg log
	oneLineForm
	mailForm
	exportForm // hg export
)

// commitReader reads the descriptions of commits in the prose between files. Its commit goes to the next file.
type commitReader struct {
	Commit
	form commitForm
	// inHeader says that no blank line has ended the fields yet.
	inHeader bool
	// inMessage says that the text is the author's own, in which nothing starts a commit or names a file.
	inMessage  bool
	folded     *string // the field of a mail that an indented line goes on with
	bodyStarts bool
}

// take returns the commit that has been read since the last file, if any.
func (c *commitReader) take() *Commit {
	commit, form := c.Commit, c.form
	*c = commitReader{}
	if form == mailForm {
		commit.Subject, commit.Author = trimTags(decodeWords(commit.Subject)), decodeWords(commit.Author)
	}
	if form == noCommit || form == mailForm && commit.Subject == "" {
		return nil
	}
	for _, field := range []*string{&commit.Subject, &commit.Author, &commit.Date} {
		*field = (*field)[:min(len(*field), maxCommitField)]
	}
	return &commit
}

// read reports whether a line starts a commit.
func (c *commitReader) read(line []byte) (starts bool) {
	text := string(line[:min(len(line), maxCommitField)])
	if form, id, subject := c.startOf(text); form != noCommit {
		fromGit := form == mailForm && id != "" // only then does a message surely end, at "---"
		*c = commitReader{Commit: Commit{ID: id, Subject: subject}, form: form, inHeader: true}
		c.inMessage = fromGit || form == exportForm
		starts = true
	}
	switch c.form {
	case logForm:
		c.readLog(text)
	case mailForm:
		c.readMail(text)
	case exportForm:
		c.readExport(text)
	}
	return starts
}

func (c *commitReader) startOf(text string) (form commitForm, id, subject string) {
	word, rest, _ := strings.Cut(text, " ")
	second, after, _ := strings.Cut(strings.TrimLeft(rest, " "), " ")
	switch {
	case word == "From" && isCommitID(second) && strings.HasPrefix(after, "Mon Sep 17"):
		return mailForm, second, ""
	case text == "# HG changeset patch":
		return exportForm, "", ""
	case c.inMessage || c.form == mailForm && (c.inHeader || word != "From"):
		return noCommit, "", ""
	case word == "commit" && isCommitID(second) && (after == "" || after[0] == '('):
		return logForm, second, ""
	case word == "changeset:":
		_, id, _ = strings.Cut(second, ":")
		return logForm, id, ""
	case isCommitID(word) && rest != "" && (c.form == noCommit || c.form == oneLineForm):
		return oneLineForm, word, rest
	case c.form == noCommit && (word == "From:" || word == "Subject:"), word == "From" && strings.Count(rest, ":") == 2:
		return mailForm, "", ""
	}
	return noCommit, "", ""
}

func isCommitID(word string) bool {
	return 7 <= len(word) && len(word) <= 64 && strings.Trim(word, "0123456789abcdef") == ""
}

func (c *commitReader) readLog(text string) {
	name, value, _ := strings.Cut(text, ":")
	value = strings.TrimSpace(value)
	switch {
	case name == "Author" || name == "user":
		c.Author = value
	case name == "Date" || name == "AuthorDate" || name == "date":
		c.Date = value
	case name == "summary":
		c.Subject = value
	case c.Subject == "" && strings.HasPrefix(text, "    "):
		c.Subject = strings.TrimSpace(text)
	}
}

func (c *commitReader) readMail(text string) {
	name, value, _ := strings.Cut(text, ":")
	switch {
	case !c.inHeader:
		// A patch that someone else sends names its author in the first line of the body.
		if c.bodyStarts && name == "From" {
			c.Author = strings.TrimSpace(value)
		}
		c.bodyStarts, c.inMessage = false, c.inMessage && text != "---"
	case text == "":
		c.inHeader, c.bodyStarts = false, true
	case text[0] == ' ' || text[0] == '\t':
		if c.folded != nil && len(*c.folded) < maxCommitField {
			*c.folded += " " + strings.TrimSpace(text)
		}
	default:
		fields := map[string]*string{"from": &c.Author, "subject": &c.Subject, "date": &c.Date}
		if c.folded = fields[strings.ToLower(name)]; c.folded != nil {
			*c.folded = strings.TrimSpace(value)
		}
	}
}

func (c *commitReader) readExport(text string) {
	if user, found := strings.CutPrefix(text, "# User "); found {
		c.Author = user
	} else if date, found := strings.CutPrefix(text, "#      "); found {
		c.Date = date
	} else if id, found := strings.CutPrefix(text, "# Node ID "); found {
		c.ID = id
	} else if c.Subject == "" && !strings.HasPrefix(text, "# ") {
		c.Subject = text
	}
}

// decodeWords reads the encoded words of a mail's field, and leaves a field in an unknown charset as it is.
func decodeWords(field string) string {
	if decoded, err := new(mime.WordDecoder).DecodeHeader(field); err == nil {
		return decoded
	}
	return field
}

// trimTags drops "[PATCH v2 3/7]" from a subject.
func trimTags(subject string) string {
	tag, rest, found := strings.Cut(subject, "]")
	if found && strings.HasPrefix(tag, "[") && strings.Contains(strings.ToUpper(tag), "PATCH") {
		return strings.TrimSpace(rest)
	}
	return subject
}
