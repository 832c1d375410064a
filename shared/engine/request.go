package engine

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

var errBadRequest = errors.New("bad request")

// maxNumber is the largest integer that JavaScript holds exactly.
const maxNumber = 1<<53 - 1

type request struct {
	operation string
	fields    []string // each is name=value
	payload   []byte
	err       error // the first field that could not be read
}

func parseRequest(fields, payload []byte) *request {
	parts := strings.Split(string(fields), "\x00")
	return &request{operation: parts[0], fields: parts[1:], payload: payload}
}

// text returns a field, or "" if it is absent.
func (r *request) text(name string) string {
	for _, field := range r.fields {
		if key, value, _ := strings.Cut(field, "="); key == name {
			return value
		}
	}
	return ""
}

// number returns a field, or 0 if it is absent.
func (r *request) number(name string) int64 {
	text := r.text(name)
	if text == "" {
		return 0
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err == nil && 0 <= n && n <= maxNumber {
		return n
	}
	if r.err == nil {
		r.err = fmt.Errorf("%w: %s must be a whole number from 0, not %q", errBadRequest, name, text)
	}
	return 0
}

// signed is number for a field that may be negative.
func (r *request) signed(name string) int64 {
	n, _ := strconv.ParseInt(r.text(name), 10, 54)
	return n
}

func (r *request) flag(name string) bool {
	text := r.text(name)
	return text == "1" || text == "true"
}
