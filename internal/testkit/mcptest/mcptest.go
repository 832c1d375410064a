// Package mcptest calls MCP tools through the SDK's client, for tests.
package mcptest

import (
	"encoding/json"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Args are the arguments of a tool.
type Args = map[string]any

// Client is a session whose methods fail the test when the protocol fails.
type Client struct {
	*mcp.ClientSession
	t testing.TB
}

// Connect opens a session that lasts until the test ends.
func Connect(t testing.TB, transport mcp.Transport) Client {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	session, err := client.Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return Client{session, t}
}

// OverHTTP connects to a server's /mcp. A host that is not empty is sent as a proxy would pass it on.
func OverHTTP(t testing.TB, origin, token, host string) Client {
	t.Helper()
	client := &http.Client{Transport: bearer{token, host}}
	return Connect(t, &mcp.StreamableClientTransport{Endpoint: origin + "/mcp", HTTPClient: client})
}

type bearer struct{ token, host string }

func (b bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+b.token)
	request.Host = b.host
	return http.DefaultTransport.RoundTrip(request)
}

// Try returns the text of a result, and whether it is a tool error. A success must have the same structured content.
func (c Client) Try(tool string, args Args) (text string, failed bool) {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		c.t.Fatalf("%s: %v", tool, err)
	}
	text = result.Content[0].(*mcp.TextContent).Text
	var value any
	err = json.Unmarshal([]byte(text), &value)
	if !result.IsError && (err != nil || !reflect.DeepEqual(value, result.StructuredContent)) {
		c.t.Errorf("%s: the text %.300s differs from the structured content", tool, text)
	}
	return text, result.IsError
}

// Refuse calls a tool that must fail with these words.
func (c Client) Refuse(tool string, args Args, want string) {
	c.t.Helper()
	if text, failed := c.Try(tool, args); !failed || !strings.Contains(text, want) {
		c.t.Errorf("%s %v: got %.300s, want an error with %q", tool, args, text, want)
	}
}

// Call decodes the result of a tool that must succeed and stay small.
func Call[T any](c Client, tool string, args Args) (value T) {
	c.t.Helper()
	const maxBytes = 24 << 10
	text, failed := c.Try(tool, args)
	if failed || len(text) > maxBytes || json.Unmarshal([]byte(text), &value) != nil {
		c.t.Fatalf("%s %v: got %d bytes: %.300s", tool, args, len(text), text)
	}
	return value
}

// Tools returns the tools by name.
func (c Client) Tools() map[string]*mcp.Tool {
	c.t.Helper()
	tools := map[string]*mcp.Tool{}
	for tool, err := range c.ClientSession.Tools(c.t.Context(), nil) {
		if err != nil {
			c.t.Fatal(err)
		}
		tools[tool.Name] = tool
	}
	return tools
}
