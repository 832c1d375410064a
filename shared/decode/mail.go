package decode

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"io"
	"strings"
)

const encodingField = "content-transfer-encoding:"

// mail undoes the transfer encodings of a saved mail or mailbox. Its headers stay, for their subjects and authors.
type mail struct {
	inBody     bool
	encoding   string // of the current part
	flowed     bool
	boundaries [][]byte
	blankAbove bool
	// partial is the start of an escape, or of a group of base64, that a line break cut.
	partial []byte
	midLine bool // the decoded body so far lacks its last LF
}

func decodeMail(head []byte, source *bufio.Reader) (io.Reader, error) {
	if !isEncodedMail(head) {
		return nil, nil
	}
	return eachLine(source, new(mail).edit), nil
}

// isEncodedMail reports whether head starts with the header of a mail, and has parts or an encoding.
func isEncodedMail(head []byte) bool {
	name, _, _ := bytes.Cut(head[:min(len(head), 100)], []byte(":"))
	if !bytes.HasPrefix(head, []byte("From ")) && bytes.ContainsAny(name, " \n") {
		return false
	}
	lower := bytes.ToLower(head)
	header, _, _ := bytes.Cut(lower, []byte("\n\n"))
	hasField := func(field string) bool { return bytes.Contains(lower, []byte("\n"+field)) }
	encoded := bytes.Contains(header, []byte("format=flowed")) || hasField("content-type: multipart/") ||
		hasField(encodingField+" quoted-printable") || hasField(encodingField+" base64")
	return encoded && bytes.Contains(header, []byte("subject:"))
}

func (m *mail) edit(out []byte, p piece) []byte {
	line := bytes.TrimRight(p.text, "\r\n")
	defer func() { m.blankAbove = len(line) == 0 }()
	switch {
	case p.first && m.inBody && m.startsPart(line):
		if m.midLine {
			out = append(out, '\n')
		}
		*m = mail{boundaries: m.boundaries}
		if line[0] == '-' { // a boundary would read as a deleted line
			return append(out, '\n')
		}
		return append(out, p.text...)
	case !m.inBody:
		return m.readField(out, p.text)
	}
	start := len(out)
	out = m.appendBody(out, p)
	if len(out) > start {
		m.midLine = out[len(out)-1] != '\n'
	}
	return out
}

func (m *mail) startsPart(line []byte) bool {
	for _, boundary := range m.boundaries {
		if bytes.Equal(bytes.TrimSuffix(line, []byte("--")), boundary) || bytes.Equal(line, boundary) {
			return true
		}
	}
	// The line that starts a mail in a mailbox ends with a time and a year.
	return m.blankAbove && starts(line, "From ") && bytes.Count(line, []byte(":")) == 2 && line[len(line)-1]-'0' <= 9
}

// readField rewrites the fields that it acts on, so that the decoded mail is not decoded a second time.
func (m *mail) readField(out, text []byte) []byte {
	const maxBoundaries = 16
	lower := bytes.ToLower(text[:min(len(text), 1000)])
	m.inBody = len(bytes.TrimSpace(text)) == 0
	if value, found := bytes.CutPrefix(lower, []byte(encodingField)); found {
		m.encoding = string(bytes.TrimSpace(value))
		return append(out, "Content-Transfer-Encoding: 8bit\n"...)
	}
	if i := bytes.Index(lower, []byte("boundary=")); i >= 0 && len(lower) == len(text) {
		value, _, _ := strings.Cut(string(text[i+len("boundary="):]), ";")
		latest := m.boundaries[max(len(m.boundaries)-maxBoundaries, 0):]
		m.boundaries = append(latest, []byte("--"+strings.Trim(value, "\" \t\r\n")))
	}
	if bytes.Contains(lower, []byte("format=flowed")) {
		m.flowed = true
		return append(out, bytes.ReplaceAll(lower, []byte("format=flowed"), []byte("format=fixed"))...)
	}
	return append(out, text...)
}

func (m *mail) appendBody(out []byte, p piece) []byte {
	// Such a mail doubles a blank at the start of a line.
	if m.flowed && p.first && !m.midLine && m.encoding != "base64" {
		p.text = bytes.TrimPrefix(p.text, []byte(" "))
	}
	switch m.encoding {
	case "quoted-printable":
		return m.appendUnescaped(out, p)
	case "base64":
		digits := append(m.partial, bytes.TrimSpace(p.text)...)
		whole := len(digits) &^ 3
		decoded, err := base64.StdEncoding.AppendDecode(out, digits[:whole])
		m.partial = append(digits[:0], digits[whole:]...)
		if err == nil {
			return decoded
		}
		m.partial = nil // not base64 after all, like the footer of a list
	}
	return append(out, p.text...)
}

func (m *mail) appendUnescaped(out []byte, p piece) []byte {
	text := append(m.partial, p.text...)
	m.partial = nil
	for {
		plain, rest, found := bytes.Cut(text, []byte("="))
		out = append(out, plain...)
		if !found || p.last && len(bytes.TrimSpace(rest)) == 0 {
			return out
		}
		if len(rest) < 2 && !p.last {
			m.partial = append([]byte("="), rest...)
			return out
		}
		if decoded, err := hex.AppendDecode(out, rest[:min(len(rest), 2)]); err == nil {
			out, text = decoded, rest[2:]
		} else {
			out, text = append(out, '='), rest
		}
	}
}
