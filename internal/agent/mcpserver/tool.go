package mcpserver

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/model"
)

// listBytes bounds the JSON of a result's list. Agents warn of results near 10,000 tokens.
const listBytes = 20 << 10

// An effect says what a tool does to stored things, so that a client knows when to ask its user.
type effect int

const (
	reads effect = iota
	adds
	// addsOnce marks an addition that is safe to repeat.
	addsOnce
	// destroys marks a tool that overwrites or removes something.
	destroys
)

type spec struct {
	name, title string
	effect      effect
	description string
}

func (s spec) tool(input *jsonschema.Schema) *mcp.Tool {
	return &mcp.Tool{Name: s.name, Title: s.title, Description: s.description, InputSchema: input, Annotations: &mcp.ToolAnnotations{
		ReadOnlyHint: s.effect == reads, DestructiveHint: new(s.effect == destroys),
		IdempotentHint: s.effect == reads || s.effect == addsOnce, OpenWorldHint: new(false),
	}}
}

// schemaOf gives each argument one type. A pointer's would be a union with null, which some models' APIs refuse.
func schemaOf[In any]() *jsonschema.Schema {
	schema, err := jsonschema.For[In](nil)
	if err != nil {
		panic(err) // a mistake in In, as mcp.AddTool would also report it
	}
	for _, argument := range schema.Properties {
		if len(argument.Types) > 0 {
			argument.Type, argument.Types = argument.Types[len(argument.Types)-1], nil
		}
	}
	return schema
}

// An illustrated result may have an image beside its JSON.
type illustrated interface{ illustration() *mcp.ImageContent }

// addTool gives a tool's result as structured content and as text, and its failure as a tool error.
func addTool[In, Out any](t *tools, s spec, run func(context.Context, *mcp.CallToolRequest, In) (Out, error)) {
	mcp.AddTool(t.server, s.tool(schemaOf[In]()), func(ctx context.Context, call *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
		out, err := run(ctx, call, in)
		if err != nil {
			return nil, nil, advise(err)
		}
		text, err := encode(out)
		content := []mcp.Content{&mcp.TextContent{Text: string(text)}}
		if with, ok := any(out).(illustrated); ok && with.illustration() != nil {
			content = append(content, with.illustration())
		}
		return &mcp.CallToolResult{StructuredContent: text, Content: content}, nil, err
	})
}

// addAPITool adds a tool that calls the API as its caller.
func addAPITool[In, Out any](t *tools, s spec, run func(context.Context, *client.Client, In) (Out, error)) {
	addTool(t, s, func(ctx context.Context, call *mcp.CallToolRequest, in In) (out Out, err error) {
		c, release, err := t.connect(ctx, call)
		if err != nil {
			return out, err
		}
		defer release()
		return run(ctx, c, in)
	})
}

// encode leaves <, > and & as they are, since a model reads the text.
func encode(value any) (json.RawMessage, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(text.Bytes()), err
}

// advise adds the next step to a failure whose own words name none.
func advise(err error) error {
	if _, down := errors.AsType[*client.UnreachableError](err); down {
		return fmt.Errorf("%w; tell the user, and try again once the server runs", err)
	}
	refusal, ok := errors.AsType[*model.Error](err)
	if !ok {
		return err
	}
	advice := ""
	switch refusal.Code {
	case "unauthorized":
		advice = "; ask the user for a valid token (QUIRE_TOKEN)"
	case "forbidden":
		advice = "; ask the user for a token that allows it"
	case "not_found":
		advice = "; check the names against list_reviews, list_review_files, list_composites or get_review_feedback"
	case "deleted", "purged":
		advice = "; pick another from list_reviews"
	}
	return fmt.Errorf("%s: %w%s", refusal.Code, err, advice)
}

// fit returns the first items whose JSON takes at most budget bytes, and always one, so that paging advances.
func fit[T any](items []T, budget int) []T {
	for i, item := range items {
		text, _ := encode(item) // addTool reports what cannot be encoded
		if budget -= len(text) + len(","); budget < 0 && i > 0 {
			return items[:i]
		}
	}
	return append([]T{}, items...)
}

// nextOffset returns nil at the end of a list.
func nextOffset(end, total int) *int {
	if end >= total {
		return nil
	}
	return &end
}

// clip shortens prose, and shows that it did.
func clip(text string) string {
	const maxLetters = 400
	if letters := []rune(text); len(letters) > maxLetters {
		return string(letters[:maxLetters]) + "…"
	}
	return text
}

// clipAll shortens a list of notes, and says how many it left out.
func clipAll(notes []string) (clipped []string) {
	const maxNotes = 5
	for i, note := range notes {
		if i == maxNotes {
			return append(clipped, fmt.Sprintf("… and %d more on the review's page", len(notes)-i))
		}
		clipped = append(clipped, clip(note))
	}
	return clipped
}
