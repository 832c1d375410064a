package mcpserver

import (
	"testing"

	"github.com/quire-review/quire/internal/comments/feedback"
)

func TestWhereAnOfferGoesOn(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		name      string
		before    offer
		shown     feedback.Receipt
		want      offer
		confirmed feedback.Receipt
	}{
		{name: "a first call"},
		{
			name:   "a new receipt confirms, and brings back what was set aside",
			before: offer{page: "b", times: 1, aside: "a", queued: true}, shown: "b",
			want: offer{shown: "b", after: "b", queued: true}, confirmed: "b",
		},
		{
			name:   "an old receipt confirms nothing",
			before: offer{shown: "a", page: "b", times: 2}, shown: "a",
			want: offer{shown: "a", page: "b", times: 2},
		},
		{
			name:   "a page that was given three times is set aside",
			before: offer{page: "b", times: maxOffers, aside: "a"},
			want:   offer{page: "b", times: maxOffers, aside: "a.b", after: "b"},
		},
		{
			name:   "setting a part of a comment aside leaves a gap",
			before: offer{page: "a-9", times: maxOffers, cut: true},
			want:   offer{page: "a-9", times: maxOffers, cut: true, aside: "a-9", after: "a-9", gap: true},
		},
		{name: "a receipt after a gap starts again", before: offer{gap: true}, shown: "a", want: offer{shown: "a"}},
	} {
		if got, confirmed := test.before.next(test.shown); got != test.want || confirmed != test.confirmed {
			t.Errorf("%s: got %+v confirming %q, want %+v and %q", test.name, got, confirmed, test.want, test.confirmed)
		}
	}
}

func TestATurnBeginsWithNothingSetAside(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		before  offer
		running bool
		want    offer
	}{
		{offer{shown: "a", aside: "b", times: 3}, true, offer{shown: "a", queued: true}},
		{offer{page: "b", times: 1}, true, offer{page: "b", times: 1, queued: true}},
		{offer{aside: "b", queued: true}, false, offer{aside: "b"}},
		{offer{queued: true}, false, offer{}},
	} {
		all, agent := newOffers(), agentInput{Room: "r", Worker: "w"}
		all.set(agent, test.before)
		all.setTurn(agent, test.running)
		if got, kept := all.byAgent[agent]; got != test.want || kept != (got != offer{}) {
			t.Errorf("%+v: got %+v (kept: %v), want %+v", test.before, got, kept, test.want)
		}
	}
}
