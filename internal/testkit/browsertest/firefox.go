package browsertest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// Firefox is a page in a Firefox of its own, driven through WebDriver BiDi.
type Firefox struct {
	base
	ctx    context.Context
	socket *websocket.Conn
	lastID int
	page   string
}

type object = map[string]any

// NewFirefox starts a Firefox that ends with the test. Without one the test is skipped, or fails if
// QUIRE_REQUIRE_BROWSER is 1.
func NewFirefox(t testing.TB) *Firefox {
	t.Helper()
	ctx, stop := context.WithTimeout(context.Background(), tabTimeout)
	t.Cleanup(stop)
	f := &Firefox{base: base{t: t}, ctx: ctx}
	socket, _, err := websocket.Dial(ctx, f.launch()+"/session", nil) //nolint:bodyclose // the socket owns the body
	f.check("connect to Firefox", err)
	f.socket = socket
	socket.SetReadLimit(-1)
	t.Cleanup(func() {
		_ = f.call("browser.close", object{}, nil)
		_ = socket.CloseNow()
	})
	f.do("session.new", object{"capabilities": object{}})
	var created struct{ Context string }
	f.check("open a tab", f.call("browsingContext.create", object{"type": "tab"}, &created))
	f.page = created.Context
	f.Resize(1280, 800)
	return f
}

// call sends a command and waits for its reply. It also takes in the events that came before the reply.
func (f *Firefox) call(method string, params object, result any) error {
	f.lastID++
	if err := wsjson.Write(f.ctx, f.socket, object{"id": f.lastID, "method": method, "params": params}); err != nil {
		return err
	}
	for {
		var message struct {
			ID                     int
			Method, Error, Message string
			Result                 json.RawMessage
			Params                 struct{ Request struct{ URL string } }
		}
		switch err := wsjson.Read(f.ctx, f.socket, &message); {
		case err != nil:
			return err
		case message.Method == "network.beforeRequestSent":
			f.record(message.Params.Request.URL)
		case message.ID != f.lastID:
		case message.Error != "":
			return fmt.Errorf("%s: %s", message.Error, message.Message)
		case result == nil:
			return nil
		default:
			return json.Unmarshal(message.Result, result)
		}
	}
}

func (f *Firefox) do(method string, params object) {
	f.t.Helper()
	f.check(method, f.call(method, params, nil))
}

// Navigate loads a new page; it cannot move to a fragment of the current one.
func (f *Firefox) Navigate(url string) {
	f.t.Helper()
	Eval[bool](f, "window.isPageBefore = true")
	f.do("browsingContext.navigate", object{"context": f.page, "url": url, "wait": "complete"})
	// The reply can come while the page before is still there, or a blank one between the two.
	f.Wait(`!window.isPageBefore && document.URL !== "about:blank" && document.readyState === "complete"`)
}

// Resize sets the size of the viewport.
func (f *Firefox) Resize(width, height int64) {
	f.t.Helper()
	f.do("browsingContext.setViewport", object{"context": f.page, "viewport": object{"width": width, "height": height}})
}

// Click clicks an element with the mouse.
func (f *Firefox) Click(selector string) {
	f.t.Helper()
	origin := object{"type": "element", "element": f.element(selector)}
	f.perform("pointer", object{"type": "pointerMove", "x": 0, "y": 0, "origin": origin},
		object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
}

// Pick chooses a file in a file input.
func (f *Firefox) Pick(selector, path string) {
	f.t.Helper()
	f.do("input.setFiles", object{"context": f.page, "element": f.element(selector), "files": []string{path}})
}

// Press presses and releases a key.
func (f *Firefox) Press(key Key) {
	f.t.Helper()
	f.Type(key.webDriver)
}

// Type presses and releases the key of each character.
func (f *Firefox) Type(text string) {
	f.t.Helper()
	var actions []object
	for _, key := range text {
		actions = append(actions, object{"type": "keyDown", "value": string(key)})
		actions = append(actions, object{"type": "keyUp", "value": string(key)})
	}
	f.perform("key", actions...)
}

// GoOffline makes every request fail, and starts the list that Requests returns.
func (f *Firefox) GoOffline() {
	f.t.Helper()
	f.do("session.subscribe", object{"events": []string{"network.beforeRequestSent"}, "contexts": []string{f.page}})
	f.do("emulation.setNetworkConditions", object{"networkConditions": object{"type": "offline"}})
}

// Wait returns once a JavaScript expression is true.
func (f *Firefox) Wait(expression string) {
	f.t.Helper()
	wait(f, expression)
}

func (f *Firefox) perform(device string, actions ...object) {
	f.t.Helper()
	source := object{"type": device, "id": device, "actions": actions}
	f.do("input.performActions", object{"context": f.page, "actions": []object{source}})
}

// element waits for an element and returns a reference to it.
func (f *Firefox) element(selector string) object {
	f.t.Helper()
	query := fmt.Sprintf("document.querySelector(%q)", selector)
	f.Wait(query)
	found, err := f.run(query)
	f.check(query, err)
	return object{"sharedId": found.SharedID}
}

type remoteValue struct {
	SharedID string
	Value    any
}

func (f *Firefox) run(script string) (remoteValue, error) {
	var reply struct {
		Result           remoteValue
		ExceptionDetails *struct{ Text string }
	}
	params := object{"expression": script, "target": object{"context": f.page}, "awaitPromise": true}
	err := f.call("script.evaluate", params, &reply)
	if reply.ExceptionDetails != nil {
		err = errors.New(reply.ExceptionDetails.Text)
	}
	return reply.Result, err
}

func (f *Firefox) evaluate(expression string) ([]byte, error) {
	result, err := f.run("Promise.resolve((" + expression + "\n)).then(JSON.stringify)")
	text, _ := result.Value.(string)
	return []byte(text), err
}
