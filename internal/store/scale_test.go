package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"modernc.org/sqlite"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/servicetest"
)

// meter adds up the database pages that queries read.
type meter struct {
	db      *sql.DB
	pagesOf func(ctx context.Context, conn *sql.Conn, query string, args []any) (int, error)
	pages   int
}

func (m *meter) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	conn, err := m.db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	pages, err := m.pagesOf(ctx, conn, query, args)
	if err := errors.Join(err, conn.Close()); err != nil {
		return nil, err
	}
	m.pages += pages
	return m.db.QueryContext(ctx, query, args...)
}

func sqlitePages(ctx context.Context, conn *sql.Conn, query string, args []any) (pages int, err error) {
	count := func(raw any) error {
		hits, _, hitErr := raw.(sqlite.DBStatus).Status(sqlite.DBStatusCacheHit, true)
		misses, _, missErr := raw.(sqlite.DBStatus).Status(sqlite.DBStatusCacheMiss, true)
		pages = hits + misses
		return errors.Join(hitErr, missErr)
	}
	resetErr := conn.Raw(count)
	_, err = all(ctx, conn, func(*sql.Rows, *struct{}) error { return nil }, query, args...)
	err = errors.Join(resetErr, err, conn.Raw(count))
	return pages, err
}

func postgresPages(ctx context.Context, conn *sql.Conn, query string, args []any) (int, error) {
	var text []byte
	if err := conn.QueryRowContext(
		ctx,
		`EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) `+query,
		args...).Scan(
		&text,
	); err != nil {
		return 0, err
	}
	var plans [1]struct {
		Plan struct {
			Hit  int `json:"Shared Hit Blocks"`
			Read int `json:"Shared Read Blocks"`
		}
	}
	err := json.Unmarshal(text, &plans)
	return plans[0].Plan.Hit + plans[0].Plan.Read, err
}

func TestPagesReadNoMoreOfALargerDatabase(t *testing.T) {
	t.Parallel()
	t.Run("SQLite", func(t *testing.T) {
		backend, err := SQLite(t.Context(), filepath.Join(t.TempDir(), "db"))
		must(t, err)
		testGrowth(t, backend, sqlitePages)
	})
	t.Run("PostgreSQL", func(t *testing.T) {
		backend, err := Postgres(t.Context(), servicetest.StartPostgres(t).URL)
		must(t, err)
		testGrowth(t, backend, postgresPages)
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// grow adds turns to the workspace r/a, and as many threads elsewhere, with drafts and with comments that wait.
func grow(t *testing.T, s *Store, from, to int) {
	numbers := fmt.Sprintf(`WITH RECURSIVE n (i) AS (SELECT %d UNION ALL SELECT i + 1 FROM n WHERE i < %d) `, from, to)
	must(t, s.write(t.Context(), func(w *writer) error {
		w.exec(
			numbers + `INSERT INTO reviews (id, sequence, room, agent, repository, summary, created_at, status, outline, files, additions,
			deletions, size, fingerprint) SELECT 'r' || i, i, 'r', 'a', '', '', 0, 'ready', '{}', 0, 0, 0, 0, '' FROM n`,
		)
		w.exec(
			numbers + `INSERT INTO threads SELECT 't' || i, i, 'r' || i, i, 'r', 'b' || i % 7, '', false, '{}', '{}' FROM n`,
		)
		w.exec(numbers + `INSERT INTO comments SELECT 't' || i, i, 't' || i, '` + model.Owner.ID + `', 'owner', '',
			CASE i % 3 WHEN 0 THEN 'draft' WHEN 1 THEN 'sent' ELSE 'queued' END, 1, false, 0, NULL, 'text' FROM n`)
		w.exec(numbers + `INSERT INTO events SELECT i, '` + model.EventFeedback + `', 'r', 'r' || i, '', 0 FROM n`)
		w.exec(numbers + `INSERT INTO viewed SELECT 'r' || i, '` + model.Owner.ID + `', 'r', '', 'path' || i % 50,
			CASE i % 2 WHEN 0 THEN 'f' || i ELSE '' END, CASE i % 2 WHEN 0 THEN '' ELSE 'place' END FROM n`)
		w.exec(`UPDATE counters SET value = $1 WHERE name <> 'schema'`, to)
		return nil
	}))
	updateStatistics(t, s)
}

// archiveUnseenTurns adds an archived room, whose many turns nobody has seen.
func archiveUnseenTurns(t *testing.T, s *Store) {
	must(t, s.write(t.Context(), func(w *writer) error {
		w.touchRoom("old")
		w.exec(`INSERT INTO reviews SELECT 'old' || id, sequence + 20000, 'old', 'a', '', '', 0, 'ready', '{}', 0, 0, 0,
			NULL, 0, '', NULL, NULL, '', 0 FROM reviews`)
		return nil
	}))
	must(t, s.SetArchived(t.Context(), "old", true))
	updateStatistics(t, s)
}

// updateStatistics does what PostgreSQL soon would by itself.
func updateStatistics(t *testing.T, s *Store) {
	if _, keepsStatistics := s.backend.(*postgresBackend); keepsStatistics {
		must(t, failure(s.backend.DB().ExecContext(t.Context(), `VACUUM ANALYZE`)))
	}
}

func testGrowth(t *testing.T, backend Backend, pagesOf func(context.Context, *sql.Conn, string, []any) (int, error)) {
	ctx, owner, person := t.Context(), model.Owner, model.Owner.Person()
	s, err := Open(ctx, backend)
	must(t, err)
	defer func() { must(t, s.Close()) }()
	var turn model.StoredReview
	var event int64
	addTurn := func(agent string) {
		var a ReviewAddition
		must(t, json.Unmarshal([]byte(`{"views": [{}]}`), &a.Outline))
		a.Room, a.Agent = "r", agent
		turn, _, err = s.AddReview(ctx, a)
		must(t, err)
		must(t, s.SetSeen(ctx, owner, turn.ID, true))
		for range 2 {
			_, err = s.Send(ctx, owner, turn, model.CommentSent, model.Sending{})
			must(t, err)
			_, _, err = s.AddComment(ctx, CommentAddition{By: person, Scope: turn.Scope(), Turn: turn.ID, Body: "text"})
			must(t, err)
		}
		event, err = s.LastEvent(ctx, "")
		must(t, err)
	}
	view := model.StoredReview{Review: model.Review{Series: "s", Outline: model.Outline{Views: []model.ViewTotals{{}}}}}
	revision, err := s.KeepView(ctx, view, "", "", time.Hour)
	must(t, err)
	comment := CommentAddition{By: person, Scope: revision.Scope(), Turn: revision.ID, Body: "text"}
	request := model.Submission{Verdict: model.VerdictChangesRequested}
	must(t, failure(s.Submit(ctx, owner, revision, VerdictAddition{request, comment, model.CommentSent})))
	list := func(f model.ReviewFilter) error { f.Limit = 20; return failure(s.Reviews(ctx, owner, f)) }
	reads := map[string]func() error{
		"Workspaces":           func() error { return failure(s.Workspaces(ctx, owner, "r")) },
		"all rooms":            func() error { return list(model.ReviewFilter{}) },
		"PlaceMarks":           func() error { return failure(s.PlaceMarks(ctx, owner, turn)) },
		"FingerprintMarks":     func() error { return failure(s.FingerprintMarks(ctx, owner, turn, 5)) },
		"MarkedPaths":          func() error { return failure(s.MarkedPaths(ctx, owner, turn, []string{"path2", ""})) },
		"MarksWith":            func() error { return failure(s.MarksWith(ctx, owner, turn, []string{"f100", "none"})) },
		"a room":               func() error { return list(model.ReviewFilter{Room: "r"}) },
		"a rare agent":         func() error { return list(model.ReviewFilter{Room: "r", Agent: new("rare")}) },
		"a workspace":          func() error { return list(model.ReviewFilter{Room: "r", Agent: new("a"), Repository: new("")}) },
		"a rare workspace":     func() error { return list(model.ReviewFilter{Room: "r", Agent: new("rare"), Repository: new("")}) },
		"a rare repository":    func() error { return list(model.ReviewFilter{Room: "r", Agent: new("a"), Repository: new("rare")}) },
		"an agent's next page": func() error { return list(model.ReviewFilter{Room: "r", Agent: new("rare"), Cursor: "99999"}) },
		"CountSince": func() error {
			return failure(
				s.CountSince(
					ctx,
					owner,
					model.ReviewFilter{Room: "r", Agent: new("a"), Repository: new(""), Limit: 100},
					1,
				),
			)
		},
		"LastSeenBefore":      func() error { return failure(s.LastSeenBefore(ctx, owner, turn)) },
		"Verdicts":            func() error { return failure(s.Verdicts(ctx, person, turn.Review)) },
		"Revisions":           func() error { return failure(s.Revisions(ctx, owner, revision, 50)) },
		"OpenSeries":          func() error { return failure(s.OpenSeries(ctx, owner, 50)) },
		"a series' threads":   func() error { return failure(s.Threads(ctx, person, revision, 0, 100)) },
		"a series' verdicts":  func() error { return failure(s.Verdicts(ctx, person, revision.Review)) },
		"a series' last seen": func() error { return failure(s.LastSeenBefore(ctx, owner, revision)) },
		"CountThreads":        func() error { return failure(s.CountThreads(ctx, person, turn)) },
		"Threads":             func() error { return failure(s.Threads(ctx, person, turn, 0, 100)) },
		"CountDrafts":         func() error { return failure(s.CountDrafts(ctx, person, turn)) },
		"Tallies":             func() error { return failure(s.ThreadCounts(ctx, owner, []string{turn.ID})) },
		"SentSince":           func() error { return failure(s.SentSince(ctx, turn.Scope(), event)) },
		"EventsOf":            func() error { return failure(s.EventsOf(ctx, turn, event-3)) },
		"LastEvent":           func() error { return failure(s.LastEvent(ctx, "r")) },
		"Pending":             func() error { _, _, err := s.Pending(ctx, turn.Scope(), true, 1); return err },
		"Pending for all":     func() error { _, _, err := s.Pending(ctx, model.Scope{Room: "r", Agent: "a"}, false, 1); return err },
	}
	m := &meter{db: backend.DB(), pagesOf: pagesOf}
	s.db, s.lookups = m, m
	measure := func(from, to int) map[string]int {
		grow(t, s, from, to)
		addTurn("a")
		pages := map[string]int{}
		for name, read := range reads {
			m.pages = 0
			must(t, read())
			pages[name] = m.pages
		}
		return pages
	}
	addTurn("rare")
	small, large := measure(100, 1000), measure(2000, 11000)
	for name := range reads {
		// Indexes get a level deeper, and the workspace has twice the threads.
		if small[name] == 0 || large[name] > 3*small[name]+10 {
			t.Errorf("%s reads %d pages, and %d of a database ten times as large", name, small[name], large[name])
		}
	}
	testInbox(t, s, m, turn.ID)
	testWaiting(t, s, m, turn)
}

// testWaiting finds one comment among 10,000 that wait for nobody, beside thousands that wait in an archived room.
func testWaiting(t *testing.T, s *Store, m *meter, turn model.StoredReview) {
	note := CommentAddition{By: model.AgentNamed("a"), Scope: turn.Scope(), Turn: turn.ID, Body: "text"}
	_, _, err := s.AddComment(t.Context(), note)
	must(t, err)
	must(t, s.writeOne(t.Context(),
		`INSERT INTO waiting SELECT id, author, sequence, true, true FROM comments WHERE state = 'queued'`))
	updateStatistics(t, s)
	m.pages = 0
	waiting, err := s.Waiting(t.Context(), model.Owner, 51)
	must(t, err)
	if len(waiting) != 1 || m.pages > 30 {
		t.Errorf("%d comments wait, and %d pages were read", len(waiting), m.pages)
	}
}

// testInbox has the owner see all but one of 10,000 turns, and archive as many unseen.
func testInbox(t *testing.T, s *Store, m *meter, newest string) {
	ctx, owner := t.Context(), model.Owner
	must(t, s.SeeAll(ctx, owner, model.ReviewFilter{}, newest))
	must(t, s.SetSeen(ctx, owner, "r100", false))
	archiveUnseenTurns(t, s)
	for _, room := range []string{"", "r"} {
		m.pages = 0
		filter := model.ReviewFilter{Room: room, Unseen: true, Limit: 20}
		inbox, err := s.Reviews(ctx, owner, filter)
		must(t, err)
		count, err := s.CountSince(ctx, owner, filter, 0)
		must(t, err)
		if len(inbox.Reviews) != 1 || count != 1 || m.pages > 60 {
			t.Errorf("room %q: %d turns listed, %d counted, %d pages read", room, len(inbox.Reviews), count, m.pages)
		}
	}
}

func failure[T any](_ T, err error) error { return err }
