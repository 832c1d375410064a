package binary_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/quire-review/quire/internal/comments/feedback"
	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/mcptest"
)

func centreOf(tab *browsertest.Tab, selector string) (x, y float64) {
	tab.Wait(fmt.Sprintf("document.querySelector(%q) !== null", selector))
	box := browsertest.Eval[struct{ X, Y, Width, Height float64 }](
		tab,
		fmt.Sprintf("document.querySelector(%q).getBoundingClientRect().toJSON()", selector),
	)
	return box.X + box.Width/2, box.Y + box.Height/2
}

// commentOnRange drags the button of one line to another, types, and saves a draft.
func commentOnRange(tab *browsertest.Tab, first, last int, body string) {
	tab.Wait(`document.querySelector("[data-action=comment-file]") !== null`)
	x, y := centreOf(tab, fmt.Sprintf(`[data-kind][data-after="%d"]`, first))
	tab.Do(chromedp.MouseEvent(chromedp.MouseMoved, x, y))
	x, y = centreOf(tab, "[data-action=comment-line]")
	_, end := centreOf(tab, fmt.Sprintf(`[data-kind][data-after="%d"]`, last))
	tab.Do(chromedp.MouseEvent(chromedp.MouseMoved, x, y),
		chromedp.MouseEvent(chromedp.MousePressed, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)),
		chromedp.MouseEvent(chromedp.MouseMoved, x, end, chromedp.ButtonLeft),
		chromedp.MouseEvent(chromedp.MouseReleased, x, end, chromedp.ButtonLeft, chromedp.ClickCount(1)),
		chromedp.SendKeys(chromedp.CSS(".composer textarea"), body))
	tab.Click("[data-action=save]")
}

func awaitState(tab *browsertest.Tab, state string) {
	tab.Wait(fmt.Sprintf(`document.querySelector("[data-scroller] .comment [data-state=%s]") !== null`, state))
}

func TestACommentReachesTheAgentAndFollowsItsLines(t *testing.T) {
	t.Parallel()
	const head, guard, tail = "def total(cart):\n", "    if not cart:\n        return 0\n", "    return sum(cart)\n"
	const docs, wish, answer = "    \"\"\"An empty cart costs nothing.\n    \"\"\"\n", "Say why <b>this</b> is safe.", "Added a docstring."
	tab, s := browsertest.New(t), newShell(t)
	s.Write("cart.py", head+tail)
	s.Commit("Sum a cart")
	server, agent := s.serve(), s.mcp()
	as := func(args mcptest.Args) mcptest.Args {
		args["room_id"], args["worker_id"] = "shop", "claude"
		return args
	}

	turn := beginOverMCP(agent, "")
	s.Write("cart.py", head+guard+tail)
	tab.Navigate(turn.publish(agent).URL + "?key=" + server.Key)
	woken := make(chan *mcp.CallToolResult, 1)
	go func() {
		result, _ := agent.CallTool(
			t.Context(),
			&mcp.CallToolParams{Name: "get_review_feedback", Arguments: as(mcptest.Args{"wait_seconds": 55})},
		)
		woken <- result
	}()
	commentOnRange(tab, 2, 3, wish)
	awaitState(tab, "draft")
	if len(woken) > 0 {
		t.Fatal("the agent stopped waiting before anything was sent")
	}
	tab.Click("[data-action=send]")

	result := <-woken
	if result == nil || result.IsError {
		t.Fatalf("the wait ended with %+v", result)
	}
	page := decode[feedback.Page](t, result.Content[0].(*mcp.TextContent).Text)
	if len(page.Comments) != 1 {
		t.Fatalf("the agent got %+v", page)
	}
	c := page.Comments[0]
	equal(
		t,
		"the comment",
		fmt.Sprintln(c.Path, c.Side, c.Line, c.EndLine, c.Author.Kind, c.Body, c.Quote),
		"cart.py after 2 3 owner "+wish+" "+guard,
	)
	awaitState(tab, "sent")
	mcptest.Call[any](agent, "get_review_feedback", as(mcptest.Args{"receipt": page.Receipt}))
	awaitState(tab, "delivered")

	turn = beginOverMCP(agent, "")
	s.Write("cart.py", head+docs+guard+tail)
	mcptest.Call[any](agent, "reply_to_comment", as(mcptest.Args{"comment_id": c.ID, "body": answer}))
	awaitState(tab, "answered")
	next := turn.publish(agent)
	for _, view := range []string{"contribution", "workspace"} {
		tab.Navigate(next.URL + "?view=" + view)
		tab.Wait(
			`document.querySelector('[data-after="5"] + .threads:not([data-static-comments]) > .thread:not([data-outdated])') !== null`,
		)
		equal(
			t,
			view+": the marked lines",
			browsertest.Eval[string](
				tab,
				`[...document.querySelectorAll(".commented")].map((row) => row.dataset.after).join()`,
			),
			"4,5",
		)
		equal(t, view+": the thread", browsertest.Eval[string](
			tab,
			`[...document.querySelectorAll("[data-scroller] .comment")].map((c) => c.dataset.author + ": " + c.querySelector(".prose").textContent.trim()).join("\n")`,
		),
			"owner: "+wish+"\nagent: "+answer)
	}
}
