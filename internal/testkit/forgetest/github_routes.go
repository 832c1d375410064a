package forgetest

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

const (
	repoPath = "/repos/{owner}/{repo}"
	pullPath = repoPath + "/pulls/{pull_number}"
)

// gitHubRoutes has each path as GitHub's description spells it.
var gitHubRoutes = map[string]func(call) (int, any){
	"GET /meta":                     func(call) (int, any) { return http.StatusOK, Object{} },
	"GET /user":                     call.user,
	"GET " + pullPath:               call.pullRequest,
	"GET " + pullPath + "/reviews":  func(c call) (int, any) { return http.StatusOK, c.page(c.Reviews) },
	"GET " + pullPath + "/comments": func(c call) (int, any) { return http.StatusOK, c.page(c.LineComments) },
	"GET " + repoPath + "/issues/{issue_number}/comments": func(c call) (int, any) {
		return http.StatusOK, c.page(c.GeneralComments)
	},
	"GET " + repoPath + "/commits/{ref}/check-runs": func(c call) (int, any) {
		return http.StatusOK, Object{"total_count": len(c.CheckRuns), "check_runs": c.page(c.CheckRuns)}
	},
	"GET " + repoPath + "/commits/{ref}/status": func(c call) (int, any) {
		return http.StatusOK, Object{"total_count": len(c.Statuses), "statuses": c.page(c.Statuses)}
	},
	"POST " + pullPath + "/reviews":                       call.createReview,
	"POST " + pullPath + "/comments/{comment_id}/replies": call.createReply,
}

// User returns a user as the API has one.
func User(login string) Object { return Object{"login": login} }

func (c call) user() (int, any) {
	return http.StatusOK, Object{"login": Reviewer, "user_view_type": "private"}
}

func (c call) pullRequest() (int, any) {
	if c.request.PathValue("pull_number") != "1" {
		return http.StatusNotFound, Object{"message": "Not Found"}
	}
	branch := func(name string) Object {
		commit, _ := c.repo.Try("rev-parse", name)
		return Object{"ref": name, "sha": strings.TrimSpace(commit), "repo": Object{"full_name": "author/shop"}}
	}
	return http.StatusOK, Object{
		"number": 1, "state": "open", "title": "Round the totals", "body": "Totals were **off**.", "user": User(Author),
		"base": branch("main"), "head": branch("feature"),
	}
}

// AddLineComment adds a comment with some fields, and returns its id.
func (g *GitHub) AddLineComment(login string, fields Object) int {
	g.lastID++
	comment := Object{"id": g.lastID, "node_id": nodeID(g.lastID), "user": User(login)}
	maps.Copy(comment, fields)
	g.LineComments = append(g.LineComments, comment)
	return g.lastID
}

func nodeID(id any) string { return fmt.Sprint("PRRC_", id) }

func (c call) addReview(state string, body any) Object {
	c.lastID++
	review := Object{"id": c.lastID, "user": User(Reviewer), "state": state, "body": body}
	c.Reviews = append(c.Reviews, review)
	return review
}

func (c call) createReview() (int, any) {
	states := map[any]string{"APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED", "COMMENT": "COMMENTED"}
	review := c.addReview(states[c.body["event"]], c.body["body"])
	review["commit_id"] = c.body["commit_id"]
	comments, _ := c.body["comments"].([]any)
	for _, comment := range comments {
		c.AddLineComment(Reviewer, comment.(Object))
	}
	return http.StatusOK, review
}

func (c call) createReply() (int, any) {
	id, _ := strconv.Atoi(c.request.PathValue("comment_id"))
	isFirst := func(comment Object) bool { return comment["id"] == id && comment["in_reply_to_id"] == nil }
	if !slices.ContainsFunc(c.LineComments, isFirst) {
		return http.StatusNotFound, Object{"message": "Not Found"}
	}
	c.addReview("COMMENTED", "") // as GitHub does for each reply
	c.AddLineComment(Reviewer, Object{"in_reply_to_id": id, "body": c.body["body"]})
	return http.StatusCreated, c.LineComments[len(c.LineComments)-1]
}

// serveGraphQL answers the one query that Quire has, with one thread on each page. The description does not cover it.
func (g *GitHub) serveGraphQL(w http.ResponseWriter, request *http.Request) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	var query struct{ Variables struct{ After string } }
	if err := json.NewDecoder(request.Body).Decode(&query); err != nil || request.Header.Get("Authorization") == "" {
		g.t.Errorf("GraphQL needs a query and a token: %v", err)
	}
	firsts := slices.DeleteFunc(slices.Clone(g.LineComments), func(c Object) bool { return c["in_reply_to_id"] != nil })
	position, _ := strconv.Atoi(query.Variables.After)
	id := firsts[position]["id"].(int)
	threads := Object{
		"nodes":    []Object{{"isResolved": g.Resolved[id], "comments": Object{"nodes": []Object{{"id": nodeID(id)}}}}},
		"pageInfo": Object{"hasNextPage": position+1 < len(firsts), "endCursor": strconv.Itoa(position + 1)},
	}
	data := Object{"repository": Object{"pullRequest": Object{"reviewThreads": threads}}}
	_ = json.NewEncoder(w).Encode(Object{"data": data})
}
