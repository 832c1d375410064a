package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"syscall"
	"unicode"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/views"
)

// statusClientGone is nginx's status for a request whose client has left, so that it does not count as a success.
const statusClientGone = 499

var errStopping = model.Errorf(model.CodeUnavailable, "this server is stopping; try again shortly")

func (s *server) handleError(err error, c echo.Context) {
	if c.Response().Committed {
		return
	}
	if errors.Is(err, context.Canceled) {
		if c.Request().Context().Err() != nil {
			c.Response().WriteHeader(statusClientGone)
			return
		}
		err = errStopping
	}
	status, refusal := s.explain(err)
	if status == http.StatusServiceUnavailable {
		failOuterReply(c.Request().Context(), refusal)
	}
	adviseRetry(c, status, refusal)
	if !wantsPage(c.Request().URL.Path) {
		err = c.JSON(status, map[string]*model.Error{"error": refusal})
	} else {
		err = render(c, status, views.ErrorPage(errorTitle(status), sentence(refusal.Message), s.assets))
	}
	if err != nil {
		s.log.Debug("send an error reply", "error", err)
	}
}

// adviseRetry says when to come back after a refusal that will pass.
func adviseRetry(c echo.Context, status int, refusal *model.Error) {
	switch {
	case status == http.StatusServiceUnavailable:
		c.Response().Header().Set("Retry-After", outageRetryAfter)
	case status == http.StatusTooManyRequests, refusal == model.ErrAnalysing:
		c.Response().Header().Set("Retry-After", "1")
	}
}

func wantsPage(path string) bool {
	top, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	return top != "api" && top != "rooms" && top != "mcp" && top != "healthz" && top != "metrics"
}

// explain picks what the client learns of err. The text of an unexpected error goes only to the log.
func (s *server) explain(err error) (status int, refusal *model.Error) {
	if errors.Is(err, model.ErrUnavailable) {
		s.log.Warn("storage cannot be reached", "error", err)
		return http.StatusServiceUnavailable, model.ErrUnavailable
	}
	if refusal, ok := errors.AsType[*model.Error](err); ok {
		return statusOf(refusal.Code), refusal
	}
	if e, ok := errors.AsType[*driver.Error](err); ok {
		return engineStatus(e.Code), &model.Error{Code: model.Code(e.Code), Message: e.Message}
	}
	if e, ok := errors.AsType[*echo.HTTPError](err); ok {
		code := strings.ReplaceAll(strings.ToLower(http.StatusText(e.Code)), " ", "_")
		return e.Code, model.Errorf(model.Code(code), "this server has no route for that method and address")
	}
	s.log.Error("request failed", "error", err)
	if isDiskFull(err) {
		return http.StatusInsufficientStorage, model.Errorf(model.CodeStorageFull, "the disk that holds Quire's data is full, so nothing was stored; free some space and try again")
	}
	return http.StatusInternalServerError, model.Errorf(model.CodeInternal, "the server failed; its log has the cause")
}

func isDiskFull(err error) bool {
	const windowsDiskFull = syscall.Errno(112)
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG) ||
		runtime.GOOS == "windows" && errors.Is(err, windowsDiskFull)
}

// statusOf returns the HTTP status of a refusal. A code that is not listed blames the request.
func statusOf(code model.Code) int {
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
		model.CodeNameTaken, model.CodeNotHeld, model.CodeCommentChanged, model.CodeWrongReview,
		model.CodeAmbiguousReview:
		return http.StatusConflict
	case model.CodeDeleted, model.CodePurged:
		return http.StatusGone
	case model.CodeTooLarge:
		return http.StatusRequestEntityTooLarge
	case model.CodeAnalysisFailed:
		return http.StatusUnprocessableEntity
	case model.CodeRateLimited, model.CodeTooManyIngests:
		return http.StatusTooManyRequests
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

func describePanic(_ echo.Context, err error, stack []byte) error {
	return fmt.Errorf("panic: %w\n%s", err, stack)
}

func errorTitle(status int) string {
	switch status {
	case http.StatusUnauthorized:
		return "This page needs its link"
	case http.StatusNotFound:
		return "Nothing here"
	case http.StatusUnprocessableEntity:
		return "This review cannot be read"
	case http.StatusTooManyRequests:
		return "Too many requests"
	case http.StatusServiceUnavailable:
		return "Unavailable for the moment"
	}
	return http.StatusText(status)
}

func sentence(message string) string {
	first, size := utf8.DecodeRuneInString(message)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(message[size:], ".") + "."
}
