// Package rest serves programs: the JSON API, downloads, event streams, letagents' routes and MCP.
package rest

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/server/internal/opened"
	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/views"
)

// API holds what its handlers need.
type API struct {
	Hub      *hub.Hub
	Guard    *access.Guard
	Origin   string // of links
	Version  string // of the program
	MaxBody  int64
	Stopping <-chan struct{}
	Streams  prometheus.Gauge // counts open event streams
}

// Routes returns every route of the API.
func (s *API) Routes() []web.Route {
	const (
		read, comment, publish, owner = model.RoleRead, model.RoleComment, model.RolePublish, model.RoleOwner

		v1        = "/api/v1"
		review    = v1 + "/reviews/:id"
		upload    = v1 + "/uploads/:id"
		composite = v1 + "/composites/:name"
	)
	return []web.Route{
		// Reviews and what they hold.
		web.Get(v1+"/reviews", read, s.listReviews).With(web.Compressed),
		web.Get(v1+"/series", read, s.listSeries).With(web.Compressed),
		web.Get(review, read, s.withReview(s.getReview)),
		web.Get(review+"/commits", read, s.withReview(s.listCommits)).With(web.Compressed),
		web.Get(review+"/files", read, s.withSince(s.files)).With(web.Compressed),
		web.Get(review+"/page", read, s.withSince(s.page)).With(web.Compressed),
		web.Get(review+"/readable", read, s.withSince(s.readableForm)).With(web.Compressed),
		web.Get(review+"/content", read, s.withSince(s.content)),
		web.Get(review+"/search", read, s.withSince(s.search)).With(web.Compressed),
		web.Get(review+"/analysis", read, s.withReview(s.analysisTail)),
		web.Get(review+"/outline", read, s.withSince(s.outline)).With(web.Compressed),
		web.Get(review+"/findings", read, s.withArchive(s.findings)).With(web.Compressed),
		web.Get(review+"/patterns", read, s.withArchive(s.patterns)).With(web.Compressed),
		web.Get(review+"/patterns/:pattern/places", read, s.withArchive(s.patternPlaces)).With(web.Compressed),
		web.Get(review+"/patterns/:pattern/uses", read, s.withArchive(s.patternUses)).With(web.Compressed),
		web.Get(review+"/dependencies", read, s.withSince(s.dependencies)).With(web.Compressed),
		web.Put(review+"/seen", read, s.withReview(s.setSeen)),
		web.Delete(review+"/seen", read, s.withReview(s.setSeen)),
		web.Get(review+"/viewed", read, s.withReview(s.listMarks)).With(web.Compressed),
		web.Post(review+"/viewed/find", read, s.withReview(s.findMarks)),
		web.Put(review+"/viewed", read, s.withReview(s.setMarks)),
		web.Delete(review+"/viewed", read, s.withReview(s.setMarks)),
		web.Post(review+"/purge", owner, s.purgeReview),
		web.Delete(review, owner, s.deleteReview),

		// Downloads.
		web.Get(review+"/archive", read, s.getArchive),
		web.Get(review+"/html", read, s.withArchive(s.downloadHTML)),
		web.Get(review+"/patch", read, s.withSince(s.downloadPatch)),
		web.Get(views.OfflineViewerPath, read, s.downloadViewer),

		// Publishing.
		web.Post(v1+"/reviews", publish, s.publish).With(web.Bulky),
		web.Post(v1+"/uploads", publish, s.beginUpload),
		web.Get(upload, publish, s.withUpload(s.getUpload)),
		web.Delete(upload, publish, s.withUpload(s.dropUpload)),
		web.Put(upload+"/parts/:number", publish, s.withUpload(s.putPart)).With(web.Bulky),
		web.Post(upload+"/complete", publish, s.withUpload(s.completeUpload)),

		// Comments.
		web.Get(review+"/comments", read, s.withReview(s.listThreads)).With(web.Compressed),
		web.Get(review+"/comments/:comment", read, s.withReview(s.getThread)).With(web.Compressed),
		web.Post(review+"/comments", comment, s.withReview(s.addComment)),
		web.Patch(v1+"/comments/:id", comment, s.editComment),
		web.Delete(v1+"/comments/:id", comment, s.deleteComment),
		web.Put(v1+"/comments/:id/resolved", comment, s.setResolved),
		web.Delete(v1+"/comments/:id/resolved", comment, s.setResolved),
		web.Post(review+"/comments/import", comment, s.withReview(s.importInto)).With(web.Bulky),
		web.Post(v1+"/comments/import", comment, s.importWhereItFits).With(web.Bulky),
		web.Post(review+"/attachments", comment, s.withReview(s.addAttachment)).With(web.Bulky),
		web.Get(v1+"/attachments/:id", read, s.getAttachment),

		// Feedback for agents.
		web.Get(review+"/outbox", comment, s.withReview(s.getOutbox)),
		web.Post(review+"/feedback", comment, s.withReview(s.sendFeedback)),
		web.Post(review+"/submit", comment, s.withReview(s.submit)),
		web.Get(review+"/prompt", comment, s.withReview(s.getPrompt)).With(web.Compressed),
		web.Post(v1+"/comments/:id/forward", owner, s.forwardComment),
		web.Post(v1+"/comments/:id/decline", owner, s.declineComment),
		web.Get(v1+"/feedback", publish, s.getFeedback).With(web.Compressed),
		web.Post(v1+"/feedback/confirm", publish, s.confirmFeedback),
		web.Post(v1+"/agent/comments", publish, s.addAgentComment).With(web.Bulky),

		// Rooms.
		web.Get(v1+"/rooms", read, s.listRooms).With(web.Compressed),
		web.Post(v1+"/rooms/archive", owner, s.setArchived(true)),
		web.Post(v1+"/rooms/unarchive", owner, s.setArchived(false)),
		web.Get(v1+"/workspaces", read, inRoom(s.listWorkspaces)).With(web.Compressed),
		web.Get(v1+"/digest", read, s.digest).With(web.Compressed),
		web.Get(v1+"/events", read, s.events),
		web.Get(v1+"/composites", read, inRoom(s.listComposites)).With(web.Compressed),
		web.Post(v1+"/composites", publish, inRoom(s.createComposite)),
		web.Get(composite, read, inRoom(s.getComposite)).With(web.Compressed),
		web.Patch(composite, publish, inRoom(s.updateComposite)),
		web.Delete(composite, publish, inRoom(s.dissolveComposite)),
		web.Post(composite+"/members", publish, inRoom(s.addMember)),
		web.Patch(composite+"/members/:member", publish, inRoom(s.updateMember)),
		web.Delete(composite+"/members/:member", publish, inRoom(s.removeMember)),

		// Access and upkeep.
		web.Get(v1+"/me", read, s.me),
		web.Post(v1+"/tokens", owner, s.createToken),
		web.Get(v1+"/tokens", owner, s.listTokens),
		web.Delete(v1+"/tokens/:id", owner, s.revokeToken),
		web.Post(v1+"/collect", owner, s.collect),

		// A room's name may hold slashes, so the routes of letagents read their paths from the end.
		web.Post("/rooms/*", publish, s.postToRoom),
		web.Get("/rooms/*", read, s.getWorkPage),
		// Any role is admitted: each tool calls the API with the caller's own token, and is checked there.
		web.Post("/mcp", read, s.mcpHandler()).With(web.Bulky),
	}
}

func (s *API) withReview(handle func(*web.Context, model.StoredReview) error) web.Handler {
	return opened.WithReview(s.Hub, handle)
}

func (s *API) withArchive(handle func(*web.Context, *opened.Archive) error) web.Handler {
	return opened.WithArchive(s.Hub, handle)
}

// withSince is withArchive, but opens the comparison with an earlier turn, or a commit, if the query names one.
func (s *API) withSince(handle func(*web.Context, *opened.Archive) error) web.Handler {
	return s.withReview(func(c *web.Context, review model.StoredReview) (err error) {
		if review, err = s.queriedCommit(c, review); err != nil {
			return err
		}
		if query := c.QueryParams(); query.Has("since") {
			if review, err = s.Hub.Since(c.Ctx, c.Caller, query.Get("since"), review); err != nil {
				return err
			}
			query.Del("view") // a comparison has one
		}
		return opened.Use(c, s.Hub, review, handle)
	})
}
