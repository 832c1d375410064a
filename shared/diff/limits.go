package diff

import (
	"errors"

	"github.com/quire-review/quire/shared/internal/wire"
)

// Limits on one patch.
const (
	MaxFiles     = 1_000_000
	MaxPathBytes = 4096

	maxIndexBytes = 64 << 20
	maxWarnings   = 100
)

// Errors wrap one of these.
var (
	// ErrInvalid marks input that is not a unified diff.
	ErrInvalid = errors.New("not a patch")
	// ErrTooLarge marks a patch that passes a limit.
	ErrTooLarge = errors.New("patch too large")
	// ErrNotFound marks a file or view that the review does not have.
	ErrNotFound = errors.New("not in this review")
	// ErrCorrupt marks a stored index or patch that is damaged or cut.
	ErrCorrupt = wire.ErrCorrupt
)
