package views

// Revisions is the picker of a series' revisions.
type Revisions struct {
	// Open is the number of the one on the page, and Compared of the one that it is compared with, or 0.
	Open, Compared int64
	List           []Revision // newest first
}

// Revision is one review of a series.
type Revision struct {
	Card
	Number int64
	// Compare leads to what has changed from it to the open one. It is empty unless it is the earlier.
	Compare string
}

// NotLatestWords warns a reader who is on an earlier revision.
func NotLatestWords(open, latest int64) string {
	return "This is revision " + count(open) + ". The latest is revision " + count(latest) + "."
}

// SinceRevisionWords names the comparison with a revision.
func SinceRevisionWords(number int64) string { return "Since revision " + count(number) }

func (r *Revisions) label() string {
	if r.Compared > 0 {
		return "Revision " + count(r.Compared) + " → " + count(r.Open)
	}
	return "Revision " + count(r.Open)
}
