package model

import "time"

// DefaultAgent is the agent of a review that names none.
const DefaultAgent = "anonymous"

// Publication says where a review goes. What it leaves empty is taken from the archive, if that says.
type Publication struct {
	Room           string `json:"room"`
	Agent          string `json:"agent"`
	Repository     string `json:"repository"`
	Summary        string `json:"summary"`
	IdempotencyKey string `json:"idempotency_key"`
}

func (p Publication) check() error {
	if err := CheckRoom(p.Room); err != nil {
		return err
	}
	if err := CheckName("the agent", p.Agent); err != nil {
		return err
	}
	if err := CheckText("the summary", p.Summary, MaxSummaryBytes); err != nil {
		return err
	}
	if err := CheckOptionalName("the repository", p.Repository); err != nil {
		return err
	}
	return CheckOptionalName("the idempotency key", p.IdempotencyKey)
}

// Published is the reply to a publish.
type Published struct {
	ID  string `json:"id"`
	URL string `json:"url"`
}

// UploadRequest begins or resumes an upload in parts. It needs an idempotency key.
type UploadRequest struct {
	Publication
	SHA256 string `json:"sha256"` // of all parts together, in hex
	Parts  int    `json:"parts"`
}

// Upload is the state of an upload in parts.
type Upload struct {
	ID string `json:"id"`
	UploadRequest
	Received  []int      `json:"received"` // the parts that are stored, from 0
	UpdatedAt time.Time  `json:"updated_at"`
	Review    *Published `json:"review"` // set once it is complete
}

// StoredUpload is an upload with its stored parts, in order.
type StoredUpload struct {
	Upload
	Stored []StoredPart
}

// StoredPart is one part of an upload.
type StoredPart struct {
	Number int
	Blob   string
	Size   int64
}

// Work is a message of the letagents protocol, with the state of the work that follows it.
type Work struct {
	// Publication has the message's text as its summary, and the work's attempt id as its key.
	Publication
	Message int64
	// SummaryHash identifies the previews that came with the work.
	SummaryHash string
	// Revision counts the requests that added to the work.
	Revision int64
	// Mismatched says that the pages of the current upload once failed their digest.
	Mismatched bool
	UpdatedAt  time.Time
	// ReviewStatus is empty while there is no review.
	ReviewStatus string
}
