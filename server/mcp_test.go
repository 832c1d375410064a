package server_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/mcptest"
	"github.com/quire-review/quire/internal/testkit/servertest"
	"github.com/quire-review/quire/server"
)

// toolProbes has, for every tool, its least role, a call that succeeds in the furnished home room, and words of its result.
var toolProbes = map[string]struct {
	role       model.Role
	args, want string
}{
	"list_reviews":      {"read", "room_id={room} worker_id=first", "a secret summary"},
	"list_review_files": {"read", "review_id={review}", `"path":"a.txt"`},
	"read_review_page":  {"read", "review_id={review} path=a.txt", `{"kind":"added","after":2,"text":"two"}`},
	"search_review": {
		"read",
		"review_id={review} text=tw",
		`{"path":"a.txt","file":0,"offset":3,"kind":"added","after":2,"text":"two"}`,
	},
	"read_review_outline": {
		"read",
		"review_id={review} list=order",
		`"order":[{"group":"Other files","file":0,"path":"a.txt"`,
	},
	"list_review_patterns": {"read", "review_id={review}", `"unique":[{"file":0,"path":"a.txt","offset":2,`},
	"check_review":         {"read", "review_id={review} fail_on=stub", `"totals":{"findings":0,"failing":0,`},
	"list_composites":      {"read", "room_id={room}", `"member_count":1`},
	"create_composite":     {"publish", "room_id={room} name=new purpose=why", `"name":"new","purpose":"why"`},
	"list_review_dependencies": {
		"read", "review_id={review}", `"lockfiles":[],"packages":[]`,
	},
	"add_composite_member": {
		"publish",
		"room_id={room} name=feature member=two worker_id=second",
		`"worker_id":"second"`,
	},
	"update_composite":        {"publish", "room_id={room} name=feature member=one new_name=uno", `"member":"uno"`},
	"remove_composite_member": {"publish", "room_id={room} name=feature member=one", `"members":[]`},
	"dissolve_composite":      {"publish", "room_id={room} name=feature", "dissolved"},
	"get_review_feedback":     {"publish", "room_id={room} worker_id=first", "a secret comment"},
	"reply_to_comment": {
		"publish",
		"room_id={room} worker_id=first comment_id={comment} body=done",
		`"status":"posted"`,
	},
	"resolve_comment": {
		"publish",
		"room_id={room} worker_id=first comment_id={comment}",
		`"status":"resolved"`,
	},
	"add_review_note": {"publish", "room_id={room} worker_id=first path=a.txt body=why", `"status":"posted"`},
	"read_attachment": {"read", "attachment_id={attachment}", `"text":"a secret file"`},
}

func toolArgs(pairs string) mcptest.Args {
	args := mcptest.Args{}
	for pair := range strings.FieldsSeq(pairs) {
		name, value, _ := strings.Cut(pair, "=")
		args[name] = value
	}
	return args
}

func mcpAs(t *testing.T, s *servertest.Site, room string, role model.Role) mcptest.Client {
	t.Helper()
	if role == model.RoleOwner {
		return mcptest.OverHTTP(t, s.Origin, s.Key, "")
	}
	return mcptest.OverHTTP(t, s.Origin, s.Token(model.TokenRequest{Room: room, Role: role}), "")
}

func TestMCPEveryToolHasAProbe(t *testing.T) {
	t.Parallel()
	tools := mcpAs(t, servertest.Start(t, servertest.Options{}), "", model.RoleOwner).Tools()
	if len(tools) != len(toolProbes) {
		t.Errorf("got %d tools, want %d", len(tools), len(toolProbes))
	}
	for name, tool := range tools {
		if p, known := toolProbes[name]; !known || tool.Annotations.ReadOnlyHint != (p.role == model.RoleRead) {
			t.Errorf("%s has no probe, or the wrong hint: %+v", name, tool.Annotations)
		}
	}
}

func TestMCPEveryToolAgainstEveryCaller(t *testing.T) {
	t.Parallel()
	for tool, p := range toolProbes {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			s := servertest.Start(t, servertest.Options{})
			args := toolArgs(furnish(s).Replace(p.args))
			neighbour := mcpAs(t, s, "team", model.RolePublish)
			unknown := strings.NewReplacer(
				"{room}", "nowhere", "{review}", "none", "{comment}", "none", "{attachment}", "none",
			)
			absent, _ := neighbour.Try(tool, toolArgs(unknown.Replace(p.args)))
			neighbour.Refuse(tool, args, absent)
			for _, role := range []model.Role{"read", "comment", "publish", "owner"} {
				if role == model.RoleOwner && p.role != model.RoleRead { // the owner needs things as they were
					s = servertest.Start(t, servertest.Options{})
					args = toolArgs(furnish(s).Replace(p.args))
				}
				caller := mcpAs(t, s, homeRoom, role)
				if !role.Includes(p.role) {
					caller.Refuse(tool, args, "forbidden")
				} else if text, failed := caller.Try(tool, args); failed || !strings.Contains(text, p.want) {
					t.Errorf("%s: got %s, want %s", role, text, p.want)
				}
			}
		})
	}
}

func TestMCPThroughAPublicURLAndItsLimits(t *testing.T) {
	t.Parallel()
	s := servertest.Start(
		t,
		servertest.Options{Server: server.Config{PublicURL: "https://quire.example", MaxBodyBytes: 4096}},
	)
	id := s.Publish(model.Publication{Room: "shop"}, []byte(servertest.Patch))
	for _, host := range []string{"quire.example", ""} {
		got := mcptest.Call[model.Reviews](mcptest.OverHTTP(t, s.Origin, s.Key, host), "list_reviews", nil)
		if len(got.Reviews) != 1 || got.Reviews[0].URL != "https://quire.example/reviews/"+id {
			t.Errorf("host %q: got %+v", host, got)
		}
	}
	expect(t, s.Do("POST", "/mcp", strings.Repeat(" ", 4097)), "413 too_large")
	expect(t, s.Do("GET", "/mcp", ""), "405 method_not_allowed")
}

type toolPage struct {
	Files []struct{ Path string }
	Lines []struct {
		Kind, Text string
		Rest       mcptest.Args
	}
	Reviews    []struct{ ID string }
	NextOffset *int    `json:"next_offset"`
	NextCursor *string `json:"next_cursor"`
}

func TestMCPPagingLosesNothing(t *testing.T) {
	t.Parallel()
	const count = 1200
	var rows, files, paths strings.Builder
	for i := range count {
		fmt.Fprintf(&rows, "+<row %d>%s\n", i, strings.Repeat("é😀", map[int]int{700: 3000}[i]))
		files.WriteString(strings.ReplaceAll(servertest.Patch, "a.txt", fmt.Sprint("f", i)))
		fmt.Fprint(&paths, "f", i)
	}
	s := servertest.Start(t, servertest.Options{})
	id := s.Publish(
		model.Publication{Room: "shop"},
		fmt.Appendf(
			nil,
			"%sdiff --git a/long b/long\n--- /dev/null\n+++ b/long\n@@ -0,0 +1,%d @@\n%s",
			&files,
			count,
			&rows,
		),
	)
	c := mcpAs(t, s, "shop", model.RoleRead)

	var listed, read strings.Builder
	for page := (toolPage{NextOffset: new(0)}); page.NextOffset != nil; {
		page = mcptest.Call[toolPage](c, "list_review_files", mcptest.Args{"review_id": id, "offset": *page.NextOffset})
		for _, file := range page.Files {
			listed.WriteString(file.Path)
		}
	}
	for page := (toolPage{NextOffset: new(1)}); page.NextOffset != nil; {
		page = mcptest.Call[toolPage](
			c,
			"read_review_page",
			mcptest.Args{"review_id": id, "file": count, "offset": *page.NextOffset},
		)
		for _, line := range page.Lines {
			for read.WriteString("+" + line.Text); line.Rest != nil; read.WriteString(line.Text) {
				line.Rest["review_id"], line.Rest["path"] = id, "long"
				line = mcptest.Call[toolPage](c, "read_review_page", line.Rest).Lines[0]
			}
			read.WriteString("\n")
		}
	}
	if listed.String() != paths.String()+"long" || read.String() != rows.String() {
		t.Errorf(
			"got %d bytes of paths and %d of rows, want %d and %d",
			listed.Len(),
			read.Len(),
			paths.Len()+len("long"),
			rows.Len(),
		)
	}
	c.Refuse("read_review_page", mcptest.Args{"review_id": id}, "name a file")
	c.Refuse("read_review_page", mcptest.Args{"review_id": id, "path": "absent"}, "list_review_files")
	c.Refuse("list_review_files", mcptest.Args{"review_id": id, "offset": -1}, "offset")
}

func TestMCPListsLongSummariesInSmallSteps(t *testing.T) {
	t.Parallel()
	const count = 30
	s := servertest.Start(t, servertest.Options{})
	for range count {
		s.Publish(model.Publication{Room: "shop", Summary: strings.Repeat("長", 1000)}, []byte(servertest.Patch))
	}
	c, ids := mcpAs(t, s, "shop", model.RoleRead), map[string]bool{}
	for page := (toolPage{NextCursor: new("")}); page.NextCursor != nil; {
		page = mcptest.Call[toolPage](c, "list_reviews", mcptest.Args{"limit": 1000, "cursor": *page.NextCursor})
		for _, review := range page.Reviews {
			ids[review.ID] = true
		}
	}
	if len(ids) != count {
		t.Errorf("got %d reviews, want %d", len(ids), count)
	}
}
