package server_test

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

const apiRoot = "/api/v1"

func loadOpenAPI(t *testing.T) *openapi3.T {
	t.Helper()
	description, err := openapi3.NewLoader().LoadFromFile("../docs/reference/openapi.yaml")
	if err == nil {
		err = description.Validate(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return description
}

var pathVariable = regexp.MustCompile(`\{(\w+)\}`)

// describedRoutes names each operation as probes does.
func describedRoutes(description *openapi3.T) map[string]*routers.Route {
	described := map[string]*routers.Route{}
	for path, item := range description.Paths.Map() {
		for method, operation := range item.Operations() {
			name := method + " " + apiRoot + pathVariable.ReplaceAllString(path, ":$1")
			described[name] = &routers.Route{
				Spec:      description,
				Path:      path,
				PathItem:  item,
				Method:    method,
				Operation: operation,
			}
		}
	}
	return described
}

func TestOpenAPIHasTheRealRoutesAndRoles(t *testing.T) {
	t.Parallel()
	described := describedRoutes(loadOpenAPI(t))
	for _, route := range servertest.Start(t, servertest.Options{}).Handler.(*echo.Echo).Routes() {
		if route.Method == http.MethodHead || !strings.HasPrefix(route.Path, apiRoot+"/") {
			continue
		}
		name := route.Method + " " + route.Path
		if described[name] == nil {
			t.Errorf("%s is not described", name)
		} else if got, want := described[name].Operation.Extensions["x-role"], string(probes[name].role); got != want {
			t.Errorf("%s: got x-role %v, want %s", name, got, want)
		}
		delete(described, name)
	}
	for name := range described {
		t.Errorf("%s is described, but is no route", name)
	}
}

func TestOpenAPIDescribesRealRequestsAndReplies(t *testing.T) {
	t.Parallel()
	described := describedRoutes(loadOpenAPI(t))
	fromGit := patchtest.Sample(t)
	for _, name := range slices.Sorted(maps.Keys(described)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := servertest.Start(t, servertest.Options{})
			route, p, names := described[name], probes[name], furnish(s)
			if strings.Contains(name, "/patterns") {
				p.path = strings.Replace(p.path, "{review}", "{repeated}", 1)
			} else if strings.HasSuffix(name, "/content") { // a plain patch holds no contents
				p.path = strings.Replace(p.path, "{review}", s.Publish(model.Publication{Room: homeRoom}, fromGit), 1)
			}
			request := checkRequest(t, route, names.Replace(p.path), names.Replace(p.body))
			checkReply(t, request, p.send(s.As("wrong"), route.Method, names))
			got := p.send(s, route.Method, names)
			if route.Operation.Responses.Status(got.Status) == nil {
				t.Fatalf("got %d %.200s, which is no described success", got.Status, got.Body)
			}
			checkReply(t, request, got)
		})
	}
}

func checkRequest(t *testing.T, route *routers.Route, target, body string) *openapi3filter.RequestValidationInput {
	t.Helper()
	input := &openapi3filter.RequestValidationInput{
		Request: httptest.NewRequestWithContext(
			t.Context(),
			route.Method,
			target,
			strings.NewReader(body),
		),
		Route:      route,
		PathParams: map[string]string{},
		Options: &openapi3filter.Options{
			AuthenticationFunc:  openapi3filter.NoopAuthenticationFunc,
			SkipSettingDefaults: true,
		},
	}
	input.Request.Header.Set("Content-Type", echo.MIMEOctetStream)
	if strings.HasPrefix(body, "{") {
		input.Request.Header.Set("Content-Type", echo.MIMEApplicationJSON)
	}
	segments := strings.Split(input.Request.URL.Path, "/")
	for i, segment := range strings.Split(apiRoot+route.Path, "/") {
		if variable := pathVariable.FindStringSubmatch(segment); variable != nil {
			input.PathParams[variable[1]] = segments[i]
		}
	}
	if err := openapi3filter.ValidateRequest(t.Context(), input); err != nil {
		t.Error(err)
	}
	parameters := slices.Concat(route.PathItem.Parameters, route.Operation.Parameters)
	for name := range input.Request.URL.Query() {
		if parameters.GetByInAndName(openapi3.ParameterInQuery, name) == nil {
			t.Errorf("the parameter %s is not described", name)
		}
	}
	return input
}

func checkReply(t *testing.T, request *openapi3filter.RequestValidationInput, reply servertest.Reply) {
	t.Helper()
	if reply.Header == nil { // a probe reads only the status of an event stream
		return
	}
	err := openapi3filter.ValidateResponse(t.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: request,
		Status:                 reply.Status,
		Header:                 reply.Header,
		Body:                   io.NopCloser(strings.NewReader(reply.Body)),
	})
	if err != nil {
		t.Fatalf("%v in %d %.500s", err, reply.Status, reply.Body)
	}
	if !strings.HasPrefix(reply.Header.Get("Content-Type"), echo.MIMEApplicationJSON) {
		return
	}
	responses := request.Route.Operation.Responses
	content := cmp.Or(responses.Status(reply.Status), responses.Default()).Value.Content[echo.MIMEApplicationJSON]
	var value any
	if err := json.Unmarshal([]byte(reply.Body), &value); err != nil || content == nil {
		t.Fatalf("%d %.200s is not described as JSON: %v", reply.Status, reply.Body, err)
	}
	checkFieldsOfValue(t, "reply", value, content.Schema.Value)
}
