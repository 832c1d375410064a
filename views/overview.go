package views

import "strconv"

// Overview is the page that sums up a view without scripts. static/src/patterns draws the same with them.
type Overview struct {
	Title, Back, Here string
	// Pending says why there is nothing to show, and Failed that waiting will not help.
	Pending string
	Failed  bool

	Totals   Account
	Hints    Paged[Hint]
	Patterns Paged[Pattern]
	Moves    Paged[Move]
	Folders  Paged[Folder]
	Unique   Paged[Edit]
	// Within is the folder whose folders are listed, and Top leads back from it.
	Within, Top string
	// Single is set on the page of one pattern, which has nothing else.
	Single *Pattern
}

// Account totals the analysis. Limits has a sentence for each cap that it reached.
type Account struct {
	Lines            Lines
	Left             int64
	Files, FilesLeft int
	Limits           []string
}

// Lines counts each added and deleted line once.
type Lines struct {
	Generated, Patterns, Moved, Unique int64
}

// Paged is one page of a list.
type Paged[T any] struct {
	Items []T
	Total int
	Pager Pager
}

// Spot links to a line, or to a file if Line is 0.
type Spot struct {
	Path, Link string
	Line       int64
}

// Hint is something to read first.
type Hint struct {
	Rule, Reason string
	At           Spot
}

// Edit holds the first rows of an edit as HTML from rowhtml, and counts the others.
type Edit struct {
	At   Spot
	Rows string
	More int64
}

// Pattern is a repeated edit. Link leads to its own page, which has Places.
type Pattern struct {
	Index, Count, Files int
	Label, Kind         string

	Shown  Edit
	Near   Paged[Edit]
	Places Paged[Spot]
	Link   string
}

// Move is a moved block.
type Move struct {
	From, To Spot
	Rows     int64
	Edited   int
}

// Folder is one line of the map. Link leads to its first file, and Inside to its folders.
type Folder struct {
	Path, Link, Inside string
	Files, Folders     int
	Lines              Lines
	Left               int64
}

func (s Spot) label() string {
	if s.Line == 0 {
		return s.Path
	}
	return s.Path + ":" + strconv.FormatInt(s.Line, 10)
}

type share struct {
	name, label string
	lines       int64
	x, width    string
}

func sumOf(lines Lines) int64 {
	return lines.Unique + lines.Patterns + lines.Moved + lines.Generated
}

// sharesOf lays lines out on a bar that whole would fill. The smallest shares are widened, or they would not show.
func sharesOf(lines Lines, whole int64) []share {
	shares := []share{
		{name: "unique", label: "Unique", lines: lines.Unique}, {name: "patterns", label: "Patterns", lines: lines.Patterns},
		{name: "moved", label: "Moved", lines: lines.Moved}, {name: "generated", label: "Generated", lines: lines.Generated},
	}
	const least = 0.4
	percent := func(n float64) string { return strconv.FormatFloat(n, 'f', 2, 64) + "%" }
	x := 0.0
	for i := range shares {
		width := 0.0
		if shares[i].lines > 0 {
			width = max(least, 100*float64(shares[i].lines)/float64(whole))
		}
		shares[i].x, shares[i].width = percent(min(x, 100-width)), percent(width)
		x += width
	}
	return shares
}
