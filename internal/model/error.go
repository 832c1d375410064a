// Package model holds the values that the HTTP API sends and takes, for the server and its clients alike.
package model

import (
	"errors"
	"fmt"
	"net/http"
)

// Error is a refusal whose text is safe to show to the caller.
type Error struct {
	Status  int    `json:"-"`
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// Errorf returns a refusal.
func Errorf(status int, code, format string, args ...any) *Error {
	return &Error{status, code, fmt.Sprintf(format, args...)}
}

// BadRequest returns a refusal of the caller's input.
func BadRequest(format string, args ...any) *Error {
	return Errorf(http.StatusBadRequest, "bad_request", format, args...)
}

// NotFound says that something does not exist, or that the caller may not know of it.
func NotFound(what string) *Error {
	return Errorf(http.StatusNotFound, "not_found", "there is no such %s on this server", what)
}

// Conflict returns a refusal with status 409.
func Conflict(code, format string, args ...any) *Error {
	return Errorf(http.StatusConflict, code, format, args...)
}

// StatusOf returns the status of a refusal, or 0 for any other error.
func StatusOf(err error) int {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Status
	}
	return 0
}

// Refusals that several steps give.
var (
	ErrDeleted             = Errorf(http.StatusGone, "deleted", "this review was deleted")
	ErrPurged              = Errorf(http.StatusGone, "purged", "the contents of this review were purged; only its card remains")
	ErrIdempotencyConflict = Conflict("idempotency_conflict", "this idempotency key was already used for other content")
	ErrAnalysing           = Conflict("analysing", "this review is still being analysed; ask again shortly")
)

// CodeAnalysisFailed is the code of the refusal of an analysis that could not be made.
const CodeAnalysisFailed = "analysis_failed"

// Forbidden returns a refusal of what a known caller may not do.
func Forbidden(format string, args ...any) *Error {
	return Errorf(http.StatusForbidden, "forbidden", format, args...)
}

// ErrUnavailable is wrapped by every error that means the database or the blob store cannot be reached. Its own text
// is all that a caller is shown; the cause is for the log.
var ErrUnavailable = Errorf(http.StatusServiceUnavailable, "unavailable", "the server cannot reach its storage; try again shortly")
