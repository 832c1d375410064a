// Package model holds Quire's values and the rules about them: error codes, permissions and comment states.
// The values are also what the HTTP API sends and takes. It does no I/O and imports nothing else of Quire's.
package model

import (
	"errors"
	"fmt"
	"slices"
)

// Code names the kind of a refusal, for programs. The server maps each code to an HTTP status.
type Code string

// The codes of refusals that any request may meet.
const (
	CodeBadRequest     Code = "bad_request"
	CodeIncompleteBody Code = "incomplete_body"
	CodeStalled        Code = "stalled"
	CodeTooLarge       Code = "too_large"
	CodeUnauthorized   Code = "unauthorized"
	CodeForbidden      Code = "forbidden"
	CodeWrongHost      Code = "wrong_host"
	CodeWrongOrigin    Code = "wrong_origin"
	CodeNotFound       Code = "not_found"
	CodeRateLimited    Code = "rate_limited"
	CodeUnavailable    Code = "unavailable"
	CodeStorageFull    Code = "storage_full"
	CodeDamaged        Code = "damaged"
	CodeInternal       Code = "internal"
)

// The codes of refusals about reviews and their uploads.
const (
	CodeDeleted             Code = "deleted"
	CodePurged              Code = "purged"
	CodeAnalysing           Code = "analysing"
	CodeAnalysisFailed      Code = "analysis_failed"
	CodeNotComparable       Code = "not_comparable"
	CodeIdempotencyConflict Code = "idempotency_conflict"
	CodeTooManyIngests      Code = "too_many_ingests"
	CodeDigestMismatch      Code = "digest_mismatch"
	CodeUploadIncomplete    Code = "upload_incomplete"
	CodePartConflict        Code = "part_conflict"
	CodePageConflict        Code = "page_conflict"
	CodeSummaryConflict     Code = "summary_conflict"
)

// The codes of refusals about rooms and comments.
const (
	CodeRoomArchived    Code = "room_archived"
	CodeAlreadyMember   Code = "already_member"
	CodeNameTaken       Code = "name_taken"
	CodeNotHeld         Code = "not_held"
	CodeCommentChanged  Code = "comment_changed"
	CodeDraftsChanged   Code = "drafts_changed"
	CodeWrongReview     Code = "wrong_review"
	CodeAmbiguousReview Code = "ambiguous_review"
)

// Error is a refusal whose text is safe to show to the caller.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// Errorf returns a refusal.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// HasCode reports whether err is a refusal with one of the codes.
func HasCode(err error, codes ...Code) bool {
	refusal, ok := errors.AsType[*Error](err)
	return ok && slices.Contains(codes, refusal.Code)
}

// BadRequest returns a refusal of the caller's input.
func BadRequest(format string, args ...any) *Error { return Errorf(CodeBadRequest, format, args...) }

// Forbidden returns a refusal of what a known caller may not do.
func Forbidden(format string, args ...any) *Error { return Errorf(CodeForbidden, format, args...) }

// NotFound says that something does not exist, or that the caller may not know of it.
func NotFound(what string) *Error {
	return Errorf(CodeNotFound, "there is no such %s on this server", what)
}

// Refusals that several steps give.
var (
	ErrDeleted             = Errorf(CodeDeleted, "this review was deleted")
	ErrPurged              = Errorf(CodePurged, "the contents of this review were purged; only its card remains")
	ErrIdempotencyConflict = Errorf(CodeIdempotencyConflict, "this idempotency key was already used for other content")
	ErrAnalysing           = Errorf(CodeAnalysing, "this review is still being analysed; ask again shortly")
)

// ErrUnavailable is wrapped by every error that means the database or the blob store cannot be reached. Its own text
// is all that a caller is shown; the cause is for the log.
var ErrUnavailable = Errorf(CodeUnavailable, "the server cannot reach its storage; try again shortly")
