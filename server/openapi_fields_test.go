package server_test

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/quire-review/quire/internal/check"
	"github.com/quire-review/quire/internal/comments/carry"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/explain/outline"
	"github.com/quire-review/quire/internal/explain/packages"
	"github.com/quire-review/quire/internal/explain/readable"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/report"
)

// propertiesOf includes those that a schema takes from others.
func propertiesOf(schema *openapi3.Schema) openapi3.Schemas {
	properties := openapi3.Schemas{}
	maps.Copy(properties, schema.Properties)
	for _, part := range schema.AllOf {
		maps.Copy(properties, propertiesOf(part.Value))
	}
	return properties
}

// checkFieldsOfValue finds what validation lets pass: the schemas allow other fields, so that clients survive additions.
func checkFieldsOfValue(t *testing.T, at string, value any, schema *openapi3.Schema) {
	t.Helper()
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			checkFieldsOfValue(t, at+"[]", item, schema.Items.Value)
		}
	case map[string]any:
		properties := propertiesOf(schema)
		for name, field := range value {
			if properties[name] == nil {
				t.Errorf("%s.%s is not described", at, name)
				continue
			}
			checkFieldsOfValue(t, at+"."+name, field, properties[name].Value)
		}
	}
}

// Replies alone do not show the fields of requests, of empty lists, or those that are left out when empty.
func TestOpenAPIHasTheFieldsOfTheGoTypes(t *testing.T) {
	t.Parallel()
	schemas := loadOpenAPI(t).Components.Schemas
	for name, value := range map[string]any{
		"Error": model.Error{}, "Reviews": model.Reviews{}, "Match": driver.Match{}, "Mark": model.Mark{},
		"Outline": outline.Outline{}, "Symbol": outline.Symbol{}, "SymbolUse": outline.Use{},
		"Patterns": report.Page{}, "Places": report.Places{}, "Uses": report.Uses{}, "Upload": model.Upload{}, "UploadRequest": model.UploadRequest{},
		"Findings": check.Report{},
		"Threads":  model.Threads{}, "NewComment": model.NewComment{}, "CreatedComment": model.CreatedComment{}, "CommentChange": model.CommentChange{},
		"Sending": model.Sending{}, "Sent": model.Sent{}, "CommentsFile": carry.File{}, "Imported": carry.Imported{},
		"Submission": model.Submission{}, "Submitted": model.Submitted{}, "SeriesList": model.SeriesList{},
		"Commits": model.Commits{}, "Outbox": model.Outbox{}, "Declining": model.Declining{},
		"Feedback": model.Feedback{}, "Confirmation": model.Confirmation{}, "AgentComment": model.AgentComment{},
		"Room": model.Room{}, "Workspace": model.Workspace{}, "Digest": model.Digest{}, "Event": model.Event{},
		"Composite": model.Composite{}, "CompositeChange": model.CompositeChange{}, "MemberChange": model.MemberChange{},
		"Dependencies": packages.Page{},
		"Readable":     readable.Form{},
		"Caller":       model.Caller{}, "Token": model.Token{}, "TokenRequest": model.TokenRequest{},
	} {
		checkFieldsOfType(t, name, reflect.TypeOf(value), schemas[name].Value)
	}
	described := schemas["Event"].Value.Properties["type"].Value.Enum
	types := append(slices.Clone(model.EventTypes), model.EventDraft)
	if !slices.EqualFunc(described, types, func(a any, b string) bool { return a == b }) {
		t.Errorf("event types: got %v, want %v", described, types)
	}
}

func checkFieldsOfType(t *testing.T, at string, goType reflect.Type, schema *openapi3.Schema) {
	t.Helper()
	switch {
	case goType.Kind() == reflect.Pointer:
		checkFieldsOfType(t, at, goType.Elem(), schema)
	case goType.Kind() == reflect.Slice && schema.Items == nil:
		t.Errorf("%s is not described as a list", at)
	case goType.Kind() == reflect.Slice:
		checkFieldsOfType(t, at+"[]", goType.Elem(), schema.Items.Value)
	case goType.Kind() == reflect.Struct && goType != reflect.TypeFor[time.Time]():
		properties := propertiesOf(schema)
		for name, fieldType := range jsonFields(goType) {
			if properties[name] == nil {
				t.Errorf("%s.%s is not described", at, name)
				continue
			}
			checkFieldsOfType(t, at+"."+name, fieldType, properties[name].Value)
			delete(properties, name)
		}
		for name := range properties {
			t.Errorf("%s.%s is described, but %s has no such field", at, name, goType)
		}
	}
}

func jsonFields(goType reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for field := range goType.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Anonymous && name == "" {
			maps.Copy(fields, jsonFields(field.Type))
		} else if field.IsExported() && name != "-" {
			fields[cmp.Or(name, field.Name)] = field.Type
		}
	}
	return fields
}
