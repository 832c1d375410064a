package views

import (
	"strconv"
	"strings"
)

// Overview is the page that sums up a view without scripts. static/src/overview draws the same with them.
type Overview struct {
	Title, Back, Here string
	// Pending says why there is nothing to show, and Failed that waiting will not help.
	Pending string
	Failed  bool

	Totals   Account
	Outline  Outline
	Findings Paged[Finding]
	Hints    Paged[Hint]
	Packages PackageTable
	Patterns Paged[Pattern]
	Moves    Paged[Move]
	Folders  Paged[Folder]
	// Within is the folder whose folders are listed, and Top leads back from it.
	Within, Top string
	// Single is set on the page of one pattern, which has nothing else.
	Single *Pattern

	Unique Paged[Edit] // Deprecated: Use Findings.
}

// Account totals the analysis. Limits has a sentence for each cap that it reached.
type Account struct {
	Summary          string
	Unparsed         []Unparsed
	Lines            Lines
	Left             int64
	Files, FilesLeft int
	Limits           []string
}

// Unparsed counts the files that were judged by their tokens alone, for one reason.
type Unparsed struct {
	Reason string
	Files  int
}

// Lines counts each added and deleted line once.
type Lines struct {
	Generated, Patterns, Moved, Unique int64
}

// isMechanical says that a third of the code folds, so that the edits among it matter most.
func (l Lines) isMechanical() bool { return 2*(l.Patterns+l.Moved) >= l.Unique }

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

// Excerpt is old rows above the new ones that stand for them.
type Excerpt struct {
	At Spot
	// From is set if the old rows are in another file.
	From *Spot
	// Blocks are HTML from rowhtml. The styles hide Hidden of their rows at first, and they lack Unread rows.
	Blocks         []string
	Hidden, Unread int64
}

// Finding is lines that are left to read. If they are Unchanged, their excerpt starts with the rows above them.
type Finding struct {
	Reason, Code string
	Unchanged    bool
	Excerpt      Excerpt
}

// Pattern is a rule. Link leads to its own page, which has PlaceList.
type Pattern struct {
	Index, Uses, Files int
	Rule, Label, Link  string

	Example    Excerpt
	Exceptions Paged[Excerpt]
	PlaceList  *Places

	Count  int         // Deprecated: Use Uses.
	Kind   string      // Deprecated: Use Rule. Kind is not drawn.
	Shown  Edit        // Deprecated: Use Example.
	Near   Paged[Edit] // Deprecated: Use Exceptions.
	Places Paged[Spot] // Deprecated: Use PlaceList.
}

// Places is a page of the places of a rule: the first of each group, or all of one group.
type Places struct {
	Paged[Place]
	Listed, Groups int
	// AllGroups leads back from one group of several.
	AllGroups string
}

// Place is where a rule applies. Group leads to the Others with the same name beside them.
type Place struct {
	Beside, Group string
	Others        int
	Excerpt       Excerpt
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

var ruleKinds = map[string]string{
	"formatting": "Formatting", "imports": "Import order", "rename": "Rename", "rewrite": "Rewrite",
}

// label says what a rule replaces. Formatting and import order have none beyond their kind.
func (p *Pattern) label() string {
	if p.Rule == "rename" || p.Rule == "rewrite" {
		return p.Label
	}
	return ""
}

func (p *Pattern) placesTitle() string {
	title := plural(p.Uses, "place")
	if p.PlaceList.Listed < p.Uses {
		title = "The first " + count(int64(p.PlaceList.Listed)) + " of " + title
	}
	if p.PlaceList.Groups > 1 {
		title += ", in " + plural(p.PlaceList.Groups, "group") + " by what stands beside the change"
	}
	return title
}

func (a Account) unparsedReasons() string {
	reasons := make([]string, len(a.Unparsed))
	for i, each := range a.Unparsed {
		reasons[i] = plural(each.Files, "file") + " (" + each.Reason + ")"
	}
	return strings.Join(reasons, ", ")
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
		{name: "unique", label: "Code changes", lines: lines.Unique},
		{name: "patterns", label: "Formatting and rules", lines: lines.Patterns},
		{name: "moved", label: "Moved", lines: lines.Moved},
		{name: "generated", label: "Generated", lines: lines.Generated},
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
