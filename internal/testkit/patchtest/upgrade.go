package patchtest

import (
	"fmt"
	"testing"
)

// Upgrade returns the archive of a change to a yarn.lock, in which the packages p00 to p24 get a minor upgrade, and
// one whose name is markup gets a downgrade.
func Upgrade(t testing.TB) []byte {
	const entry = "\"%s@*\":\n  version \"%s\"\n\n"
	before, after := fmt.Sprintf(entry, "z<img>", "2.0.0"), fmt.Sprintf(entry, "z<img>", "1.0.0")
	for i := range 25 {
		name := fmt.Sprintf("p%02d", i)
		before += fmt.Sprintf(entry, name, "1.0.0")
		after += fmt.Sprintf(entry, name, "1.1.0")
	}
	return PackChange(t, map[string][2]string{"yarn.lock": {before, after}})
}
