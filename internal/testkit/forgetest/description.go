package forgetest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"github.com/quire-review/quire/internal/testkit/servicetest"
)

// descriptions are those of github.com and of the oldest GitHub Enterprise Server in @octokit/openapi.
var descriptions = sync.OnceValues(func() (all []*openapi3.T, err error) {
	for _, name := range []string{"api.github.com.json", "ghes-3.17.json"} {
		text, err := os.ReadFile(servicetest.InTools("github/node_modules/@octokit/openapi/generated", name))
		if err != nil {
			return nil, fmt.Errorf("%w; run .ci/install", err)
		}
		description, err := loadUsedPaths(text)
		if err != nil {
			return nil, err
		}
		all = append(all, description)
	}
	return all, nil
})

var reference = regexp.MustCompile(`"#/components/(\w+)/([^"/]+)"`)

// loadUsedPaths leaves out the rest of a description, which would take seconds to load.
func loadUsedPaths(text []byte) (*openapi3.T, error) {
	type document struct {
		OpenAPI    string                                `json:"openapi"`
		Paths      map[string]json.RawMessage            `json:"paths"`
		Components map[string]map[string]json.RawMessage `json:"components"`
	}
	var whole document
	if err := json.Unmarshal(text, &whole); err != nil {
		return nil, err
	}
	cut := document{whole.OpenAPI, map[string]json.RawMessage{}, map[string]map[string]json.RawMessage{}}
	for kind := range whole.Components {
		cut.Components[kind] = map[string]json.RawMessage{}
	}
	var follow func(part []byte)
	follow = func(part []byte) {
		for _, found := range reference.FindAllStringSubmatch(string(part), -1) {
			if kind, name := found[1], found[2]; cut.Components[kind][name] == nil {
				cut.Components[kind][name] = whole.Components[kind][name]
				follow(whole.Components[kind][name])
			}
		}
	}
	for pattern := range gitHubRoutes {
		_, path, _ := strings.Cut(pattern, " ")
		cut.Paths[path] = whole.Paths[path]
		follow(whole.Paths[path])
	}
	text, err := json.Marshal(cut)
	if err != nil {
		return nil, err
	}
	return openapi3.NewLoader().LoadFromData(text)
}

var pathParameter = regexp.MustCompile(`\{(\w+)\}`)

type reply struct {
	status int
	header http.Header
	body   []byte
}

// validate checks a request, which a ServeMux has matched to a path of the description, and its reply.
func validate(description *openapi3.T, request *http.Request, body []byte, reply reply) error {
	_, path, _ := strings.Cut(request.Pattern, " ")
	item := description.Paths.Value(path)
	operation := item.GetOperation(request.Method)
	request.Body = io.NopCloser(bytes.NewReader(body))
	input := &openapi3filter.RequestValidationInput{
		Request:    request,
		PathParams: map[string]string{},
		Route: &routers.Route{
			Spec:      description,
			Path:      path,
			PathItem:  item,
			Method:    request.Method,
			Operation: operation,
		},
		Options: &openapi3filter.Options{SkipSettingDefaults: true},
	}
	for _, name := range pathParameter.FindAllStringSubmatch(path, -1) {
		input.PathParams[name[1]] = request.PathValue(name[1])
	}
	for name := range request.URL.Query() {
		if operation.Parameters.GetByInAndName("query", name) == nil {
			return fmt.Errorf("there is no parameter %q", name)
		}
	}
	if err := openapi3filter.ValidateRequest(request.Context(), input); err != nil {
		return err
	}
	if reply.status >= http.StatusBadRequest && operation.Responses.Status(reply.status) == nil {
		// Any route may refuse a token or meet a rate limit, though few list that.
		var refusal any
		_ = json.Unmarshal(reply.body, &refusal)
		return description.Components.Schemas["basic-error"].Value.VisitJSON(refusal)
	}
	return openapi3filter.ValidateResponse(request.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Status: reply.status, Header: reply.header,
		Body:    io.NopCloser(bytes.NewReader(reply.body)),
		Options: &openapi3filter.Options{IncludeResponseStatus: true},
	})
}

// Object is a JSON object.
type Object = map[string]any

// filled returns a value of a schema: the given one, with every required field that it lacks made up.
func filled(schema *openapi3.Schema, given any) any {
	if len(schema.OneOf) > 0 {
		return filled(schema.OneOf[0].Value, given)
	}
	switch value := given.(type) {
	case []Object:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = filled(schema.Items.Value, item)
		}
		return items
	case Object:
		object := Object{}
		for _, name := range schema.Required {
			object[name] = filled(schema.Properties[name].Value, nil)
		}
		for name, field := range value {
			object[name] = field
			if field != nil {
				object[name] = filled(schema.Properties[name].Value, field) // this panics on a field that GitHub lacks
			}
		}
		return object
	case nil:
		return blank(schema)
	}
	return given
}

func blank(schema *openapi3.Schema) any {
	switch {
	case schema.Nullable:
		return nil
	case len(schema.Enum) > 0:
		return schema.Enum[0]
	case schema.Type.Is("object"):
		return filled(schema, Object{})
	case schema.Type.Is("array"):
		return []any{}
	case schema.Type.Is("boolean"):
		return false
	case schema.Format == "date-time":
		return "2024-01-01T00:00:00Z"
	case schema.Type.Is("string"):
		return ""
	}
	return 0
}
