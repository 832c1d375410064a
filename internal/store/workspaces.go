package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/quire-review/quire/internal/model"
)

// Workspaces returns the workspaces of a room with their latest turns, the last active first.
func (s *Store) Workspaces(ctx context.Context, caller model.Caller, room string) ([]model.Workspace, error) {
	scan := func(rows *sql.Rows, k *model.WorkspaceKey) error { return rows.Scan(&k.Room, &k.Agent, &k.Repository) }
	keys, err := all(ctx, s.db, scan,
		`SELECT room, agent, repository FROM workspaces WHERE room = $1 ORDER BY latest DESC`, room)
	workspaces := make([]model.Workspace, len(keys))
	for i, key := range keys {
		if workspaces[i], err = s.Workspace(ctx, caller, key); err != nil {
			break
		}
	}
	return workspaces, err
}

// Workspace returns a workspace as the caller has seen it. One without turns has no latest review.
func (s *Store) Workspace(ctx context.Context, caller model.Caller, key model.WorkspaceKey) (model.Workspace, error) {
	const this = ` WHERE room = $1 AND agent = $2 AND repository = $3`
	workspace := model.Workspace{WorkspaceKey: key}
	scan := func(rows *sql.Rows, latest *int64) error {
		return rows.Scan(latest, &workspace.Turns, &workspace.Unseen)
	}
	sequence, err := first(ctx, s.db, scan, `SELECT latest, turns, (SELECT count(*)
		FROM (SELECT id FROM reviews`+this+` AND status <> 'deleted' ORDER BY sequence DESC LIMIT $5) AS r
		WHERE NOT EXISTS (SELECT 1 FROM seen WHERE review = r.id AND person = $4)) FROM workspaces`+this,
		key.Room, key.Agent, key.Repository, caller.ID, model.MaxUnseen)
	if sequence == nil {
		return workspace, err
	}
	latest, err := first(ctx, s.db, scanReview, selectReviews+`WHERE r.sequence = $2 AND r.status <> 'deleted'`,
		caller.ID, *sequence)
	if latest != nil {
		workspace.Latest = &latest.Review
	}
	return workspace, err
}

// digestTurns is how many of an agent's turns a digest lists.
const digestTurns = 10

// Digest sums up the last "day" or "week" of a room, or of all the caller's open rooms.
func (s *Store) Digest(ctx context.Context, caller model.Caller, room, period string) (digest model.Digest, err error) {
	days, known := map[string]int{"day": 1, "week": 7}[period]
	if !known {
		return digest, model.BadRequest("the period must be day or week")
	}
	since := s.Now().UTC().Truncate(time.Millisecond).AddDate(0, 0, -days)
	digest = model.Digest{Room: room, Period: period, Since: since}
	c := listed(caller, room)
	c.and(`r.created_at >= ?`, digest.Since.UnixMilli())
	digest.Agents, err = all(ctx, s.db, func(rows *sql.Rows, a *model.AgentDigest) error {
		return rows.Scan(&a.Agent, &a.Turns, &a.Files, &a.Additions, &a.Deletions)
	}, `SELECT agent, count(*), sum(files), sum(additions), sum(deletions)
		FROM reviews r`+c.String()+` GROUP BY agent ORDER BY 2 DESC, 1`, c.args...)
	for i, agent := range digest.Agents {
		filter := model.ReviewFilter{Room: room, Agent: &agent.Agent, Limit: min(agent.Turns, digestTurns)}
		latest, err := s.Reviews(ctx, caller, filter)
		if err != nil {
			return digest, err
		}
		digest.Agents[i].Latest = latest.Reviews
	}
	return digest, err
}
