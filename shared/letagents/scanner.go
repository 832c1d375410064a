package letagents

import (
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

const bufferSize = 64 << 10

// A scanner reads JSON whose shape its caller knows. It remembers its first error, and reads nothing after it.
type scanner struct {
	source       io.Reader
	buffer, rest []byte
	read         int64
	ended        bool
	key          string // the latest, for errors
	err          error
}

func (s *scanner) fail(err error) {
	if s.err == nil {
		s.err = err
	}
	s.rest = nil
}

// has reports whether n more bytes are there, and puts them in rest.
func (s *scanner) has(n int) bool {
	for len(s.rest) < n && !s.ended && s.err == nil {
		kept := copy(s.buffer, s.rest)
		more, err := s.source.Read(s.buffer[kept:])
		s.rest, s.ended, s.read = s.buffer[:kept+more], errors.Is(err, io.EOF), s.read+int64(more)
		if err != nil && !s.ended {
			s.fail(err)
		} else if s.read > MaxBytes {
			s.fail(tooLarge("JSON"))
		}
	}
	return len(s.rest) >= n
}

// skipSpace reports whether anything follows the white space.
func (s *scanner) skipSpace() bool {
	for ; s.has(1); s.rest = s.rest[1:] {
		if b := s.rest[0]; b != ' ' && b != '\n' && b != '\r' && b != '\t' {
			return true
		}
	}
	return false
}

// take passes a token if it comes next.
func (s *scanner) take(token string) bool {
	if !s.skipSpace() || !s.has(len(token)) || string(s.rest[:len(token)]) != token {
		return false
	}
	s.rest = s.rest[len(token):]
	return true
}

func (s *scanner) expect(token, what string) {
	if !s.take(token) {
		s.missing(what)
	}
}

func (s *scanner) missing(what string) {
	switch {
	case !s.has(1):
		s.fail(damaged("its JSON is cut short"))
	case s.key == "":
		s.fail(invalid("its JSON lacks %s at the start", what))
	default:
		s.fail(invalid("its JSON lacks %s after the key %q", what, s.key))
	}
}

// list calls item for everything up to the closing bracket.
func (s *scanner) list(closing string, item func()) {
	if s.take(closing) {
		return
	}
	for more := s.err == nil; more; more = s.take(",") {
		item()
	}
	s.expect(closing, "a comma or "+closing)
}

// A member is a key, and what reads its value.
type member struct {
	key  string
	read func()
}

// object reads an object that has exactly these members, in any order.
func (s *scanner) object(members ...member) {
	s.expect("{", "an object")
	var seen uint
	s.list("}", func() {
		s.key = s.text()
		s.expect(":", "a colon")
		switch i := slices.IndexFunc(members, func(m member) bool { return m.key == s.key }); {
		case i < 0:
			s.fail(invalid("it has the unknown key %.60q", s.key))
		case seen&(1<<i) != 0:
			s.fail(invalid("it repeats the key %q", s.key))
		default:
			seen |= 1 << i
			members[i].read()
		}
	})
	for i := 0; i < len(members) && s.err == nil; i++ {
		if seen&(1<<i) == 0 {
			s.fail(invalid("it lacks the key %q", members[i].key))
		}
	}
}

func (s *scanner) flag() bool {
	if s.take("true") {
		return true
	}
	s.expect("false", "true or false")
	return false
}

func (s *scanner) count() int64 {
	const longest = 32
	s.skipSpace()
	s.has(longest)
	n := 0
	for n < min(len(s.rest), longest) && strings.IndexByte("0123456789+-.eE", s.rest[n]) >= 0 {
		n++
	}
	value, err := strconv.ParseFloat(string(s.rest[:n]), 64)
	if err != nil || value < 0 || value > maxCount || value != math.Trunc(value) {
		s.missing("a whole number from 0")
		return 0
	}
	s.rest = s.rest[n:]
	return int64(value)
}

// optionalText reads null as empty.
func (s *scanner) optionalText() string {
	if s.take("null") {
		return ""
	}
	return s.text()
}

// text reads a string that is no longer than the longest path.
func (s *scanner) text() string {
	var text []byte
	var part [128]byte
	for r := s.openString(); !r.closed && s.err == nil; {
		if text = append(text, part[:r.fill(part[:])]...); len(text) > 3*maxPathUnits {
			s.fail(invalid("the text after the key %q is too long", s.key))
		}
	}
	return string(text)
}
