package access

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/web"
)

const contentSecurityPolicy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; " +
	"style-src 'self'; img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'self'; " +
	"frame-ancestors 'none'"

func SecureHeaders(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		header := c.Response().Header()
		header.Set("Content-Security-Policy", contentSecurityPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		return next(c)
	}
}

// sites maps each Host that the server was given, without a default port, to the origin of its pages.
type sites struct {
	origins map[string]string
	public  string // the origin of the public URL, if there is one
}

func newSites(origin, publicURL string) (sites, error) {
	s := sites{origins: map[string]string{}}
	local, err := parseOrigin(origin)
	if err != nil {
		return s, err
	}
	s.add(local.Scheme, local.Host)
	if publicURL == "" {
		return s, nil
	}
	public, err := parseOrigin(publicURL)
	if err == nil {
		s.public = s.add(public.Scheme, public.Host)
	}
	return s, err
}

func parseOrigin(text string) (*url.URL, error) {
	at, err := url.Parse(text)
	isWeb := err == nil && at.Host != "" && (at.Scheme == "http" || at.Scheme == "https")
	if !isWeb || strings.Trim(at.Path, "/") != "" || at.RawQuery != "" || at.User != nil {
		return nil, fmt.Errorf("%q is not of the form http://HOST[:PORT] or https://HOST[:PORT], with no path", text)
	}
	return at, nil
}

func (s sites) add(scheme, host string) (origin string) {
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[scheme]
	host = strings.TrimSuffix(strings.ToLower(host), defaultPort)
	origin = scheme + "://" + host
	s.origins[host], s.origins[host+defaultPort] = origin, origin
	return origin
}

// originOf returns the origin of the pages under a Host, if the server answers to it. A loopback name may have any
// port, since an editor or ssh forwards the server to one of its own choice.
func (s sites) originOf(host string) (origin string, known bool) {
	host = strings.ToLower(host)
	if origin, known = s.origins[host]; known {
		return origin, true
	}
	name := (&url.URL{Host: host}).Hostname()
	if name != "localhost" && !net.ParseIP(name).IsLoopback() {
		return "", false
	}
	return "http://" + strings.TrimSuffix(host, ":80"), true
}

// CheckSite refuses a name that only resolves to this machine, and requests made by any other site, which includes
// another port on localhost. A proxy may pass on its own Host or put the server's address there.
func (g *Guard) CheckSite(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		own, known := g.sites.originOf(c.Request().Host)
		if !known && !web.IsMonitoring(c.Path()) {
			return model.Errorf(model.CodeWrongHost, "this server does not answer to that host name; "+
				"use the link that quire printed, or forward its port to localhost")
		}
		if origin := c.Request().Header.Get("Origin"); origin != "" && origin != own && origin != g.sites.public {
			return model.Errorf(model.CodeWrongOrigin, "this server does not answer requests from other sites")
		}
		return next(c)
	}
}

// overTLS reports whether a request came through the public URL, and that is https.
func (s sites) overTLS(request *http.Request) bool {
	return strings.HasPrefix(s.origins[strings.ToLower(request.Host)], "https:") ||
		strings.HasPrefix(s.public, "https:") && request.Header.Get("X-Forwarded-Proto") == "https"
}
