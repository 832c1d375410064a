package views

// Outline is what an Overview has of the symbols that changed.
type Outline struct {
	// Broken comes first on the page, and the other Concerns later.
	Broken   Concern
	Concerns []Concern
	// Files are in the order to read.
	Files Paged[OutlinedFile]
	Notes []string
}

// Concern is the symbols to check first for one reason.
type Concern struct {
	Name, Title, About string
	Symbols            Paged[Symbol]
}

// OutlinedFile is a file in the order to read. Group is set for the first of each group, and of each page.
type OutlinedFile struct {
	Group, Reason string
	At            Spot
	Symbols       []Symbol
}

// Symbol is something that changed. Before and After are set if its signature did.
type Symbol struct {
	Title, About  string
	Before, After string
	At            Spot
	Uses          []Use
}

// Use is a line that mentions a symbol. It has no link in a file that did not change.
type Use struct {
	At   Spot
	Text string
}
