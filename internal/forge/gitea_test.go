package forge

import (
	"net/http"
	"slices"
	"strconv"
	"testing"

	"code.gitea.io/sdk/gitea"
)

func TestEveryWayOfPagingGivesTheWholeList(t *testing.T) {
	for name, c := range map[string]struct {
		pages [][]int64
		total string
		// unpaged gives the first page every time.
		unpaged bool
	}{
		"short pages":               {pages: [][]int64{{1}, {2}, {3}}, total: "3"},
		"a page of hidden items":    {pages: [][]int64{{1}, {}, {2, 3}}, total: strconv.Itoa(2*giteaPageSize + 2)},
		"no paging":                 {pages: [][]int64{{3, 1, 2}}, total: "3", unpaged: true},
		"no paging, and no count":   {pages: [][]int64{{3, 1, 2}}, unpaged: true},
		"an item that came between": {pages: [][]int64{{1, 2}, {2, 3}}},
	} {
		got, err := everyPage(func(options gitea.ListOptions) (page []int64, reply *gitea.Response, err error) {
			if c.unpaged {
				options.Page = 1
			}
			if options.Page <= len(c.pages) {
				page = c.pages[options.Page-1]
			}
			return page, &gitea.Response{Response: &http.Response{Header: http.Header{"X-Total-Count": {c.total}}}}, nil
		}, func(id int64) int64 { return id })
		if err != nil || !slices.Equal(got, []int64{1, 2, 3}) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}
