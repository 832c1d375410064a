package views

// Commenter is the reader of a served review, as its scripts know them.
type Commenter struct {
	ID, Role string
	// Workspace is the same for all reviews that share their threads.
	Workspace string
	// Events is the URL of the review's events.
	Events string
}
