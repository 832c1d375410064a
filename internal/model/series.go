package model

// Series names one line of work outside every room, such as a branch. Its reviews are its revisions.
type Series struct {
	// Key is empty for a change that is part of no line of work, such as a patch file.
	Key string
	// Version, if set, tells revisions with one patch apart, and keeps them from ever being another series' too.
	Version string
	// Sharers are the keys of the series that have this change's commits too. It never takes revisions from those.
	Sharers []string
}

// OpenSeries is a series that has unresolved threads.
type OpenSeries struct {
	Latest      Review `json:"latest"`
	OpenThreads int    `json:"open_threads"`
}

// SeriesList is the series with unresolved threads, the last active first.
type SeriesList struct {
	Series []OpenSeries `json:"series"`
}
