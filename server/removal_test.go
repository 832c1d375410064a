package server_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/model"
)

func TestAFormThatIsSentTwiceEndsAsIfSentOnce(t *testing.T) {
	t.Parallel()
	owner := newDesk(t)
	guest := owner.as(model.RoleComment, "")
	forwarded, declined, deleted := guest.write("one"), guest.write("two"), guest.write("three")
	guest.send(model.SendNow)
	page := model.ReviewPath(owner.review)
	for _, action := range []string{
		page + "/comments/" + forwarded + "/forward", page + "/comments/" + declined + "/decline",
		page + "/comments/" + deleted + "/delete", page + "/purge", "/archive?room=" + homeRoom,
		page + "/delete?review=" + owner.review,
	} {
		first, second := owner.PostForm(action), owner.PostForm(action)
		if second.Status != http.StatusSeeOther || second.Header.Get("Location") != first.Header.Get("Location") {
			t.Errorf("%s: led to %q, and then gave %d %q",
				action, first.Header.Get("Location"), second.Status, second.Header.Get("Location"))
		}
	}
	if back := owner.Get(page + "/delete"); back.Header.Get("Location") != page {
		t.Errorf("going back to the question gave %d", back.Status)
	}
	expect(t, owner.Do(http.MethodDelete, owner.url(""), ""), "410 deleted")
}

func TestDraftsThatAreSentTwiceWakeTheAgentOnce(t *testing.T) {
	t.Parallel()
	owner := newDesk(t)
	owner.write("one")
	send := model.ReviewPath(owner.review) + "/comments/send"
	first := owner.PostForm(send, "when", "now", "drafts", "1")
	event, err := owner.Hub.LastEvent(t.Context(), "")
	owner.Must(err)
	second := owner.PostForm(send, "when", "now", "drafts", "1")
	if again, _ := owner.Hub.LastEvent(t.Context(), ""); again != event || second.Status != http.StatusSeeOther {
		t.Errorf("the second form got %d, and made %d events", second.Status, again-event)
	}
	if page := owner.Get(first.Header.Get("Location")).Body; !strings.Contains(page, "<fieldset disabled>") {
		t.Error("a second click could land on Send now in the page that follows")
	}
}

func TestDeletingSaysHowManyThreadsGo(t *testing.T) {
	t.Parallel()
	owner := newDesk(t)
	question := func(step string) string { return owner.Get(model.ReviewPath(owner.review) + step).Body }
	if strings.Contains(question("/delete"), "data-lost-threads") {
		t.Error("a review without comments warns of them")
	}
	first := owner.write("first")
	later := owner.at(turn(owner.Site, homeRoom, "ada", ""))
	later.reply(first, "goes with its thread")
	later.write("stays")
	if got := question("/delete"); !strings.Contains(got, "<b>1 thread</b>") || !strings.Contains(got, ">Purge its") {
		t.Errorf("got %s", got)
	}
	guest := owner.as(model.RoleComment, "")
	guest.write("a draft")
	if !strings.Contains(question("/delete"), "<b>2 threads</b>") || strings.Contains(question("/purge"), "2 threads") {
		t.Error("only a delete takes both threads")
	}
	if got := guest.Get(guest.url("")).Body; strings.Contains(got, "thread_count") {
		t.Errorf("a guest can count the drafts of others: %s", got)
	}
}
