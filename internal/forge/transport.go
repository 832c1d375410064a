package forge

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"
)

const (
	// requestTimeout allows for Gitea, which runs git for each comment of a review.
	requestTimeout = 3 * time.Minute
	maxReplyBytes  = 64 << 20
	maxRedirects   = 5
)

var errRedirect = errors.New("it redirects to an address that Quire does not follow")

// httpClient returns a client that reaches only the origin of site.
func httpClient(site *url.URL, authorization string) *http.Client {
	return &http.Client{
		Timeout:   requestTimeout,
		Transport: transport{origin(site), authorization},
		CheckRedirect: func(_ *http.Request, earlier []*http.Request) error {
			// A post would be repeated as a GET, whose success would pass for its own.
			if earlier[0].Method != http.MethodGet || len(earlier) > maxRedirects {
				return errRedirect
			}
			return nil
		},
	}
}

type transport struct{ origin, authorization string }

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if to := origin(siteAt(request.URL.Scheme, request.URL.Host, "")); to != t.origin {
		return nil, fmt.Errorf("%w: %s", errRedirect, to)
	}
	if t.authorization != "" {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", t.authorization)
	}
	reply, err := http.DefaultTransport.RoundTrip(request)
	if err == nil {
		reply.Body = http.MaxBytesReader(nil, reply.Body, maxReplyBytes)
	}
	return reply, err
}

// authorization returns the header that both forges take for their API.
func (t target) authorization() string {
	if t.token == "" {
		return ""
	}
	return "Bearer " + t.token
}
