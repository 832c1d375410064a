package mcpserver

import (
	"cmp"
	"context"
	"errors"

	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/model"
)

func (t *tools) addCompositeTools() {
	addAPITool(t, listComposites, reads.tool("list_composites", "List composites",
		"Lists a room's composites: named sets of workspaces that make one feature. With name, lists that one's "+
			"members and their latest reviews."))
	addAPITool(t, createComposite, adds.tool("create_composite", "Create a composite",
		"Makes a composite with no members. Then call add_composite_member for each workspace."))
	addAPITool(t, addMember, adds.tool("add_composite_member", "Add a member to a composite",
		"Adds a workspace, which is one agent's work on one repository, to a composite."))
	addAPITool(t, updateComposite, destroys.tool("update_composite", "Update a composite or a member",
		"Changes a composite, or with member one of its members. What is left out stays as it is."))
	addAPITool(t, removeMember, destroys.tool("remove_composite_member", "Remove a member from a composite",
		"Takes a member out of a composite. Its workspace and reviews stay."))
	addAPITool(t, dissolveComposite, destroys.tool("dissolve_composite", "Dissolve a composite",
		"Removes a composite. Its members' workspaces and reviews stay."))
}

type roomInput struct {
	Room string `json:"room_id,omitempty" jsonschema:"the composite's room; a token's own by default"`
}

type compositeInput struct {
	roomInput
	Name string `json:"name" jsonschema:"the composite's name"`
}

type memberInput struct {
	compositeInput
	Member string `json:"member" jsonschema:"the member's name, such as backend"`
}

type memberFields struct {
	Purpose    *string `json:"purpose,omitempty" jsonschema:"what it is for"`
	Repository *string `json:"repository,omitempty" jsonschema:"the member's repository, if its agent has several"`
	MemberRoom *string `json:"member_room_id,omitempty" jsonschema:"the member's room, if that is not the composite's"`
}

func (f memberFields) change(name, worker *string) model.MemberChange {
	return model.MemberChange{
		Name: name, Agent: worker, Purpose: f.Purpose, Room: f.MemberRoom, Repository: f.Repository,
	}
}

type compositeOutline struct {
	Room        string `json:"room_id"`
	Name        string `json:"name"`
	Purpose     string `json:"purpose"`
	URL         string `json:"url"`
	MemberCount int    `json:"member_count"`
}

type compositesOutput struct {
	Composites []compositeOutline `json:"composites"`
	NextOffset *int               `json:"next_offset"`
}

type compositeOutput struct {
	compositeOutline
	Members    []member `json:"members"`
	NextOffset *int     `json:"next_offset"`
}

type member struct {
	Name       string `json:"member"`
	Purpose    string `json:"purpose"`
	Room       string `json:"room_id"`
	Worker     string `json:"worker_id"`
	Repository string `json:"repository"`
	Turns      int    `json:"turns"`
	Latest     string `json:"latest_review_id,omitempty"`
}

func outlineOf(c model.Composite) compositeOutline {
	return compositeOutline{
		Room: c.Room, Name: c.Name, Purpose: clip(c.Purpose), URL: c.URL, MemberCount: len(c.Members),
	}
}

func withMembersFrom(c model.Composite, offset int) compositeOutput {
	var members []member
	for _, m := range c.Members[min(offset, len(c.Members)):] {
		members = append(members, member{
			Name: m.Name, Purpose: clip(m.Purpose), Room: m.Room, Worker: m.Agent, Repository: m.Repository,
			Turns: m.Turns, Latest: cmp.Or(m.Latest, &model.Review{}).ID,
		})
	}
	members = fit(members)
	next := nextOffset(offset+len(members), len(c.Members))
	return compositeOutput{compositeOutline: outlineOf(c), Members: members, NextOffset: next}
}

// changed gives a composite as it is after a change.
func changed(c model.Composite, err error) (compositeOutput, error) {
	return withMembersFrom(c, 0), err
}

type listCompositesInput struct {
	roomInput
	Name   string `json:"name,omitempty" jsonschema:"list the members of this composite"`
	Offset uint32 `json:"offset,omitempty" jsonschema:"next_offset of the previous call"`
}

func listComposites(ctx context.Context, c *client.Client, in listCompositesInput) (any, error) {
	offset := int(in.Offset)
	if in.Name != "" {
		composite, err := c.Composite(ctx, in.Room, in.Name)
		return withMembersFrom(composite, offset), err
	}
	all, err := c.Composites(ctx, in.Room)
	var outlines []compositeOutline
	for _, composite := range all[min(offset, len(all)):] {
		outlines = append(outlines, outlineOf(composite))
	}
	outlines = fit(outlines)
	return compositesOutput{Composites: outlines, NextOffset: nextOffset(offset+len(outlines), len(all))}, err
}

type createInput struct {
	compositeInput
	Purpose *string `json:"purpose,omitempty" jsonschema:"what it is for"`
}

func createComposite(ctx context.Context, c *client.Client, in createInput) (compositeOutput, error) {
	return changed(c.CreateComposite(ctx, in.Room, model.CompositeChange{Name: &in.Name, Purpose: in.Purpose}))
}

type addInput struct {
	memberInput
	Worker string `json:"worker_id" jsonschema:"the member's agent"`
	memberFields
}

func addMember(ctx context.Context, c *client.Client, in addInput) (compositeOutput, error) {
	return changed(c.AddMember(ctx, in.Room, in.Name, in.change(&in.Member, &in.Worker)))
}

type updateInput struct {
	compositeInput
	Member  string  `json:"member,omitempty" jsonschema:"the member to change; leave it out to change the composite"`
	NewName *string `json:"new_name,omitempty" jsonschema:"a new name"`
	Worker  *string `json:"worker_id,omitempty" jsonschema:"the member's agent"`
	memberFields
}

var errNoMember = errors.New("worker_id, repository and member_room_id belong to a member; name it with member")

func updateComposite(ctx context.Context, c *client.Client, in updateInput) (compositeOutput, error) {
	change := in.change(in.NewName, in.Worker)
	switch {
	case change == model.MemberChange{}:
		return compositeOutput{}, errors.New("say what to change, as with new_name or purpose")
	case in.Member != "":
		return changed(c.UpdateMember(ctx, in.Room, in.Name, in.Member, change))
	case in.Worker != nil || in.Repository != nil || in.MemberRoom != nil:
		return compositeOutput{}, errNoMember
	}
	whole := model.CompositeChange{Name: in.NewName, Purpose: in.Purpose}
	return changed(c.UpdateComposite(ctx, in.Room, in.Name, whole))
}

func removeMember(ctx context.Context, c *client.Client, in memberInput) (compositeOutput, error) {
	return changed(c.RemoveMember(ctx, in.Room, in.Name, in.Member))
}

func dissolveComposite(ctx context.Context, c *client.Client, in compositeInput) (map[string]string, error) {
	return map[string]string{"status": "dissolved", "name": in.Name}, c.DissolveComposite(ctx, in.Room, in.Name)
}
