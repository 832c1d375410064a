package model

import (
	"net/url"
	"strings"
)

// ReviewPath returns the path of a review's page.
func ReviewPath(id string) string { return "/reviews/" + url.PathEscape(id) }

// RoomPath returns the path of a room's page.
func RoomPath(room string) string {
	return "/r/" + strings.ReplaceAll(url.PathEscape(room), "%2F", "/")
}

// CompositePath returns the path and query of a composite's page.
func CompositePath(room, name string) string {
	return RoomPath(room) + "?tab=workspace&composite=" + url.QueryEscape(name)
}

// AttachmentPath returns the path of an attachment's bytes.
func AttachmentPath(id string) string { return "/api/v1/attachments/" + id }
