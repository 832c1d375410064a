package server_test

import (
	"bufio"
	"net/http"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

func (d desk) wantOutbox(want model.Outbox) {
	d.T.Helper()
	if got := servertest.JSON[model.Outbox](d.Site, http.StatusOK, http.MethodGet, d.url("/outbox"), ""); got != want {
		d.T.Errorf("got %+v, want %+v", got, want)
	}
}

func TestSendTakesOnlyTheNumberOfDraftsThatItNames(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	later := d.at(turn(d.Site, homeRoom, "ada", ""))
	d.write("one")
	later.write("two")
	d.wantOutbox(model.Outbox{Drafts: 2, Later: 1, Recipient: model.RecipientAgent})
	later.wantOutbox(model.Outbox{Drafts: 2, Recipient: model.RecipientAgent})
	d.as(model.RoleComment, "").wantOutbox(model.Outbox{Recipient: model.RecipientOwner})

	expect(t, d.Do(http.MethodPost, d.url("/feedback"), `{"drafts":1}`), "409 drafts_changed")
	if page := d.PostForm(
		"/reviews/"+d.review+"/comments/send",
		"drafts",
		"1",
	); !strings.Contains(
		page.Body,
		"1 to 2",
	) {
		t.Errorf("the form was answered with %s", page.Outcome())
	}
	d.gets(forAda, "")
	expect(t, d.Do(http.MethodPost, d.url("/feedback"), `{"drafts":2}`), "200")
	expect(t, d.Do(http.MethodPost, d.url("/feedback"), `{"drafts":2}`), "409 drafts_changed")
}

func TestOnlyTheAwaitedReviewGoesToTheCommand(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	awaited := deskAt(s, s.Keep(patchtest.Pack(t, []byte(servertest.Patch))))
	other := deskAt(s, s.Keep(patchtest.Pack(t, []byte(patchtest.Codemod(1)))))
	review, err := s.Hub.Review(t.Context(), model.Owner, awaited.review)
	s.Must(err)
	_, err = s.Hub.ExpectSend(t.Context(), review)
	s.Must(err)
	other.wantOutbox(model.Outbox{Recipient: model.RecipientNobody})
	awaited.wantOutbox(model.Outbox{Recipient: model.RecipientCommand})
	awaited.send(model.SendNow)
	awaited.wantOutbox(model.Outbox{Recipient: model.RecipientEnded})
}

func TestATabOfTheRoundBeforeLearnsOfTheAwaitedRevision(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	first, second := revise(s, work, "shop", "one"), revise(s, work, "shop", "two")
	_, err := s.Hub.ExpectSend(t.Context(), second)
	s.Must(err)
	deskAt(s, first.ID).wantOutbox(model.Outbox{Recipient: model.RecipientCommand, Awaited: second.ID})
	deskAt(s, second.ID).wantOutbox(model.Outbox{Recipient: model.RecipientCommand})
}

func TestOnlyItsAuthorHearsOfADraftAndOnlyOnRequest(t *testing.T) {
	t.Parallel()
	owner := newDesk(t)
	guest := owner.as(model.RoleComment, "")
	listen := func(who desk, query string) *bufio.Reader {
		response := who.Open(http.MethodGet, "/api/v1/events?"+query, "")
		t.Cleanup(func() { _ = response.Body.Close() })
		return bufio.NewReader(response.Body)
	}
	streams := map[*bufio.Reader]string{
		listen(guest, "drafts=1"): "draft.changed draft.changed draft.changed draft.changed review.published",
		listen(guest, ""):         "review.published",
		listen(owner, "drafts=1"): "review.published",
	}
	id := guest.write("private")
	guest.edit(id, "still private")
	guest.Do(http.MethodPut, "/api/v1/comments/"+id+"/resolved", "")
	guest.Do(http.MethodDelete, "/api/v1/comments/"+id, "")
	turn(owner.Site, homeRoom, "ada", "")
	for stream, kinds := range streams {
		for want := range strings.FieldsSeq(kinds) {
			_, got := nextEvent(stream)
			for got == model.EventAnalysed {
				_, got = nextEvent(stream)
			}
			if got != want {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
	}
}
