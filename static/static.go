// Package static embeds the built engine, scripts and style sheet. It is not API.
package static

import "embed"

// light-dark() sets the oldest Chrome and Safari, and alternative text in "content" the oldest Firefox.
// Two things are lowered for Chrome's sake: it tries a nested rule such as &::before on every element, and it loads
// Unicode's tables for each \p in a script before any of that runs.
//go:generate go tool esbuild page=src/entry/page.js offline=src/entry/offline.js worker=src/entry/engine-worker.js colour=src/entry/colour-worker.js page=src/entry/page.css --bundle --minify --format=iife --target=es2022,chrome123,firefox128,safari17.5 --supported:nesting=false --supported:regexp-unicode-property-escapes=false --outdir=dist --log-level=warning

//go:embed dist/*.js dist/*.css dist/engine.wasm.gz
var dist embed.FS

//go:embed dist/colour.wasm.gz
var colour []byte // apart from dist, whose files are copied when they are read

//go:embed src/style/icon.svg
var icon string

// Icon returns the SVG icon of the site.
func Icon() []byte { return []byte(icon) }

// Engine returns the WebAssembly engine, gzipped.
func Engine() []byte { return read("engine.wasm.gz") }

// Colour returns the WebAssembly module that colours syntax, gzipped. It must not be changed.
func Colour() []byte { return colour }

// ColourWorker returns the classic worker script that runs the colour module.
func ColourWorker() []byte { return read("colour.js") }

// Script returns the page's script.
func Script() []byte { return read("page.js") }

// OfflineScript returns the script of a self-contained HTML file.
func OfflineScript() []byte { return read("offline.js") }

// Worker returns the classic worker script that runs the engine.
func Worker() []byte { return read("worker.js") }

// Style returns the style sheet.
func Style() []byte { return read("page.css") }

func read(name string) []byte {
	content, err := dist.ReadFile("dist/" + name)
	if err != nil {
		panic("this build lacks static/dist/" + name + ": run go generate ./static ./wasm")
	}
	return content
}
