package syntax

import (
	"fmt"
	"strings"
	"testing"
)

// describe returns a stream's events without their lines and spacing, and fails if the stream is not well formed.
func describe(t testing.TB, stream []byte) (events []string) {
	t.Helper()
	depth, line := 0, uint64(1)
	for len(stream) > 0 {
		var e event
		e, stream = nextEvent(stream)
		switch e.letter {
		case openEvent, openBlockEvent:
			depth++
			events = append(events, fmt.Sprintf("%c%d", e.letter, e.first))
		case closeEvent:
			depth--
			events = append(events, ")")
		case statementEvent:
			events = append(events, ";")
		case sortedImportEvent:
		case movedImportEvent:
			events = append(events, fmt.Sprintf("F%d-%d", e.first, e.last))
		default:
			if e.first>>1 < line {
				t.Fatalf("%c %q is on line %d, after line %d", e.letter, e.text, e.first>>1, line)
			}
			line = e.first >> 1
			if at := strings.IndexByte(
				string(e.text),
				'\n',
			); at >= 0 &&
				(e.letter != pieceEvent || at != len(e.text)-1) {
				t.Fatalf("%c %q spans lines", e.letter, e.text)
			}
			events = append(events, string(e.letter)+string(e.text))
		}
	}
	if depth != 0 {
		t.Fatalf("%d nodes are left open", depth)
	}
	return events
}

// joinStrings does what the engine does with neighbouring plain strings: it makes one of them.
func joinStrings(events []string) (joined []string) {
	for _, e := range events {
		last := len(joined) - 1
		switch {
		case e == `Q"` && joined[last] == `E"`:
			joined = joined[:last]
			continue
		case e[0] == pieceEvent && joined[last][0] == pieceEvent:
			joined[last] += e[1:]
			continue
		}
		joined = append(joined, e)
	}
	return joined
}

func read(t testing.TB, path, before, after string) Result {
	t.Helper()
	result, err := Read(t.Context(), path, []byte(before), []byte(after))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func canonical(t testing.TB, stream []byte) string {
	t.Helper()
	return strings.Join(joinStrings(describe(t, stream)), " ")
}

// pairs are texts of one language. Those in refused have a second text that is not valid: it may be skipped, or differ.
type pairs struct{ same, different, refused [][2]string }

// check puts each text in a frame, at its "%s".
func (p pairs) check(t *testing.T, path, frame string) {
	t.Helper()
	compare := func(pair [2]string) (before, after string, skipped Reason) {
		result := read(t, path, fmt.Sprintf(frame, pair[0]), fmt.Sprintf(frame, pair[1]))
		return canonical(t, result.Before), canonical(t, result.After), result.Skipped
	}
	for _, pair := range p.same {
		if before, after, skipped := compare(pair); skipped != 0 || before != after {
			t.Errorf("%s: %q: want the same streams, got reason %d and\n%s\n%s", path, pair, skipped, before, after)
		}
	}
	for _, pair := range p.different {
		if before, after, skipped := compare(pair); before == after {
			t.Errorf("%s: %q: want different streams, got reason %d and\n%s", path, pair, skipped, before)
		}
	}
	for _, pair := range p.refused {
		if _, _, skipped := compare([2]string{pair[0], pair[0]}); skipped != 0 {
			t.Errorf("%s: %q: got reason %d, want it read", path, pair[0], skipped)
		}
		if before, after, skipped := compare(pair); skipped == 0 && before == after {
			t.Errorf("%s: %q: want it skipped or different, got\n%s", path, pair, before)
		}
	}
}
