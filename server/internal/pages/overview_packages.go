package pages

import (
	"strings"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/explain"
	"github.com/quire-review/quire/internal/explain/packages"
	"github.com/quire-review/quire/server/internal/prerender"
	"github.com/quire-review/quire/views"
)

func (o *overviewReader) packageTable(analysed driver.Source) (table views.PackageTable, err error) {
	report, err := explain.Read[packages.Report](analysed, o.View.Name, packages.Part)
	if err != nil {
		return table, err
	}
	table.Limits = report.Limits
	table.Lockfiles = pageOf(o, "lockfiles", itemsPerPage, report.Lockfiles, o.lockfile)
	table.Packages = pageOf(o, "packages", linesPerPage, report.Packages, o.changedPackage)
	return table, nil
}

func (o *overviewReader) lockfile(l packages.Lockfile) views.Lockfile {
	at := views.Spot{Path: l.Path, Link: prerender.Permalink(o.link, l.Path, l.File, 0)}
	return views.Lockfile{At: at, Summary: l.Summary, Notes: l.Notes, Unread: l.Unread != ""}
}

func (o *overviewReader) changedPackage(p packages.Package) views.Package {
	row := views.Package{
		Name: p.Name, Path: p.Path, Change: p.Change, Direct: p.DirectWord(), Details: strings.Join(p.Details, " "),
		Before: p.Before, After: p.After,
	}
	for _, concern := range p.Concerns {
		row.Concerns = append(row.Concerns, concern.Reason)
	}
	return row
}
