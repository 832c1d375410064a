package hub

import (
	"context"
	"time"

	"github.com/quire-review/quire/internal/model"
)

// records are the use cases that are one call of the store, which asks the model what the caller may do. The store's
// methods say more.
type records interface {
	StartSession(ctx context.Context, credential model.Credential, lifetime time.Duration) (secret string, err error)
	Session(ctx context.Context, secret string) (model.Session, error)
	EndSession(ctx context.Context, secret string) error

	Rooms(ctx context.Context, caller model.Caller) ([]model.Room, error)
	Room(ctx context.Context, caller model.Caller, name string) (model.Room, error)
	RoomOf(ctx context.Context, id string) (room string, err error)
	Digest(ctx context.Context, caller model.Caller, room, period string) (model.Digest, error)
	LastEvent(ctx context.Context, room string) (id int64, err error)

	UpdateComposite(ctx context.Context, caller model.Caller, room, name string, change model.CompositeChange) error
	DissolveComposite(ctx context.Context, caller model.Caller, room, name string) error
	AddMember(ctx context.Context, caller model.Caller, room, name string, change model.MemberChange) error
	UpdateMember(ctx context.Context, caller model.Caller, room, name, member string, change model.MemberChange) error
	RemoveMember(ctx context.Context, caller model.Caller, room, name, member string) error

	Reviews(ctx context.Context, caller model.Caller, filter model.ReviewFilter) (model.Reviews, error)
	CountSince(ctx context.Context, caller model.Caller, filter model.ReviewFilter, oldest int64) (int, error)
	LastSeenBefore(ctx context.Context, caller model.Caller, review model.StoredReview) (*model.StoredReview, error)
	Revisions(
		ctx context.Context, caller model.Caller, review model.StoredReview, limit int,
	) ([]model.StoredReview, error)
	Latest(ctx context.Context, scope model.Scope) (model.StoredReview, error)
	Turn(ctx context.Context, review model.StoredReview) (model.StoredReview, error)
	Marks(ctx context.Context, caller model.Caller, review model.StoredReview) ([]model.Mark, error)
	Upload(ctx context.Context, caller model.Caller, id string) (model.StoredUpload, error)

	ThreadCounts(ctx context.Context, caller model.Caller, turns []string) (map[string]model.ThreadCounts, error)
	CountThreadsBegunIn(ctx context.Context, caller model.Caller, review string) (int, error)
	LastVerdict(ctx context.Context, scope model.Scope, review string) (model.GivenVerdict, error)
	Resolve(ctx context.Context, caller model.Caller, comment string, resolved bool) error
	Decline(ctx context.Context, caller model.Caller, comment string, version int64) error
	Waiting(ctx context.Context, caller model.Caller, limit int) ([]model.WaitingComment, error)
	Dismiss(ctx context.Context, caller model.Caller, comment string, earlierToo bool) error
	Attachment(ctx context.Context, caller model.Caller, id string) (model.StoredAttachment, error)
	SentSince(ctx context.Context, scope model.Scope, event int64) (bool, error)
}
