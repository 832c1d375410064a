package forge

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/quire-review/quire/internal/model"
)

// A statusError is a reply of a forge that is no success.
type statusError struct {
	status  int
	message string
	// retryAt is when a rate limit ends, if the forge says.
	retryAt time.Time
}

func (e *statusError) Error() string { return e.message }

func refused(format string, args ...any) error {
	return model.Errorf(model.CodeForgeRefused, format, args...)
}

// explain turns an error of a forge's client into a refusal that says what to do.
func (t target) explain(err error) error {
	if _, known := errors.AsType[*model.Error](err); known || err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	if reply, ok := errors.AsType[*statusError](err); ok {
		return t.explainStatus(reply)
	}
	cause := t.quote(causeOf(err).Error())
	if network, ok := errors.AsType[*net.OpError](err); ok && network.Op == "dial" || errors.Is(err, errRedirect) {
		return refused("cannot reach %s: %s", t.site.Host, cause)
	}
	return model.Errorf(model.CodeForgeFailed, "%s gave no usable answer: %s", t.site.Host, cause)
}

func (t target) explainStatus(reply *statusError) error {
	host, said := t.site.Host, t.quote(reply.message)
	isDenied := reply.status == http.StatusUnauthorized || reply.status == http.StatusForbidden
	switch {
	case reply.status == http.StatusTooManyRequests:
		return t.errRateLimit(reply.retryAt)
	case reply.status == http.StatusNotFound && t.token == "":
		return refused("%s has no public pull request %s; if it is private, %s", host, t.name(), t.advice)
	case reply.status == http.StatusNotFound:
		return refused("%s has no pull request %s, or your token has no right to it", host, t.name())
	case isDenied && t.token == "":
		return refused("%s asks for a token: %s", host, t.advice)
	case reply.status == http.StatusUnauthorized:
		return refused("%s does not accept your token, which may have expired: %s", host, t.advice)
	case isDenied:
		return refused("your token has no right to do this on %s; %s says: %s", t.name(), host, said)
	case reply.status >= http.StatusInternalServerError:
		return model.Errorf(model.CodeForgeFailed, "%s failed with status %d", host, reply.status)
	}
	return refused("%s refused: %s", host, said)
}

func (t target) errRateLimit(retryAt time.Time) error {
	advice := "try again later"
	if !retryAt.IsZero() {
		advice = "try again after " + retryAt.Local().Format("15:04:05")
	}
	if t.token == "" {
		advice += ", or " + t.advice
	}
	return model.Errorf(model.CodeRateLimited, "you have reached the rate limit of %s; %s", t.site.Host, advice)
}

// quote makes a forge's words one short line. Some repeat the token.
func (t target) quote(said string) string {
	if t.token != "" {
		said = strings.ReplaceAll(said, t.token, "…")
	}
	return model.FitName(said)
}

// causeOf leaves out the method and address of a request.
func causeOf(err error) error {
	if request, ok := errors.AsType[*url.Error](err); ok {
		return request.Err
	}
	return err
}
