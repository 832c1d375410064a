// Quire shows a change of any size in the browser, and packs, lists and pages it on the command line.
package main

import (
	"os"

	"github.com/quire-review/quire/internal/cli"
)

// version is set by a release build with -ldflags "-X main.version=…".
var version string

func main() { os.Exit(cli.Main(version)) }
