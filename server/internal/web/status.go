package web

import (
	"errors"
	"log/slog"
	"net/http"
	"runtime"
	"strings"
	"syscall"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
)

// AdviseRetry says when to come back after a refusal that will pass.
func AdviseRetry(c echo.Context, status int, refusal *model.Error) {
	switch {
	case status == http.StatusServiceUnavailable:
		c.Response().Header().Set("Retry-After", OutageRetryAfter)
	case status == http.StatusTooManyRequests, refusal == model.ErrAnalysing:
		c.Response().Header().Set("Retry-After", "1")
	}
}

// Explain picks what the client learns of err. The text of an unexpected error goes only to the log.
func Explain(log *slog.Logger, err error) (status int, refusal *model.Error) {
	if errors.Is(err, model.ErrUnavailable) {
		log.Warn("storage cannot be reached", "error", err)
		return http.StatusServiceUnavailable, model.ErrUnavailable
	}
	if refusal, ok := errors.AsType[*model.Error](err); ok {
		if refusal.Code == model.CodeDamaged {
			log.Error("request failed", "error", err)
		}
		return StatusOf(refusal.Code), refusal
	}
	if e, ok := errors.AsType[*driver.Error](err); ok {
		return engineStatus(e.Code), &model.Error{Code: model.Code(e.Code), Message: e.Message}
	}
	if e, ok := errors.AsType[*echo.HTTPError](err); ok {
		code := strings.ReplaceAll(strings.ToLower(http.StatusText(e.Code)), " ", "_")
		return e.Code, model.Errorf(model.Code(code), "this server has no route for that method and address")
	}
	log.Error("request failed", "error", err)
	if isDiskFull(err) {
		return http.StatusInsufficientStorage, model.Errorf(model.CodeStorageFull,
			"the disk that holds Quire's data is full, so nothing was stored; free some space and try again")
	}
	return http.StatusInternalServerError, model.Errorf(model.CodeInternal, "the server failed; its log has the cause")
}

func isDiskFull(err error) bool {
	const windowsDiskFull = syscall.Errno(112)
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG) ||
		runtime.GOOS == "windows" && errors.Is(err, windowsDiskFull)
}

// StatusOf returns the HTTP status of a refusal. A code that is not listed blames the request.
func StatusOf(code model.Code) int {
	switch code {
	case model.CodeUnauthorized:
		return http.StatusUnauthorized
	case model.CodeForbidden, model.CodeWrongHost, model.CodeWrongOrigin:
		return http.StatusForbidden
	case model.CodeNotFound:
		return http.StatusNotFound
	case model.CodeStalled:
		return http.StatusRequestTimeout
	case model.CodeAnalysing, model.CodeIdempotencyConflict, model.CodeUploadIncomplete, model.CodePartConflict,
		model.CodePageConflict, model.CodeSummaryConflict, model.CodeRoomArchived, model.CodeAlreadyMember,
		model.CodeDraftsChanged,
		model.CodeNameTaken, model.CodeNotHeld, model.CodeCommentChanged, model.CodeWrongReview,
		model.CodeAmbiguousReview, model.CodeNotComparable, model.CodeNoForge, model.CodeHeadMoved:
		return http.StatusConflict
	case model.CodeDeleted, model.CodePurged:
		return http.StatusGone
	case model.CodeTooLarge:
		return http.StatusRequestEntityTooLarge
	case model.CodeAnalysisFailed, model.CodeForgeRefused, model.CodeLinesRefused:
		return http.StatusUnprocessableEntity
	case model.CodeRateLimited, model.CodeTooManyIngests:
		return http.StatusTooManyRequests
	case model.CodeDamaged:
		return http.StatusInternalServerError
	case model.CodeForgeFailed:
		return http.StatusBadGateway
	case model.CodeUnavailable:
		return http.StatusServiceUnavailable
	}
	return http.StatusBadRequest
}

func engineStatus(code string) int {
	switch code {
	case "bad_request":
		return http.StatusBadRequest
	case "not_found":
		return http.StatusNotFound
	case "too_large":
		return http.StatusRequestEntityTooLarge
	}
	return http.StatusUnprocessableEntity
}

// OutageRetryAfter is the seconds after which a client should ask again for what could not be reached.
const OutageRetryAfter = "2"
