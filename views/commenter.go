package views

// Commenter is the reader of a served review, as its scripts know them.
type Commenter struct {
	ID, Role string
	// Events is the URL of the review's events.
	Events string
}
