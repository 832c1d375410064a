// Package process is what a command has of the process that runs it: streams, variables, a working folder, signals
// and other programs.
package process

import (
	"io"
	"os"
	"path/filepath"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/static"
	"github.com/quire-review/quire/wasm"
)

// Env is passed to every command, so that several can run side by side in one process.
type Env struct {
	Stdin          *os.File
	Stdout, Stderr io.Writer
	// Getenv reads Quire's own variables. Programs that a command starts inherit those of the process.
	Getenv  func(name string) string
	HomeDir func() (string, error)
	// Dir is the working folder; "" means that of the process.
	Dir     string
	Version string
	// StartEngine gives a server its engine, which it stops when it ends.
	StartEngine func(EngineStart) (engine *driver.Driver, stop func())
	// Detach starts a command on a data folder, which goes on after the one that starts it has ended.
	Detach func(dataFolder string, args ...string) error
}

// Current returns the Env of this process.
func Current(version string) *Env {
	return &Env{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		Getenv: os.Getenv, HomeDir: os.UserHomeDir, Version: version, Detach: detach, StartEngine: StartWazero,
	}
}

// An EngineStart says what a server does until wazero has compiled its engine, which takes seconds the first time.
type EngineStart int

const (
	// AlwaysSandboxed waits.
	AlwaysSandboxed EngineStart = iota
	// NativeAtFirst runs the native engine, which gives the same bytes.
	NativeAtFirst
)

// StartWazero starts compiling the WebAssembly engine in the background.
func StartWazero(start EngineStart) (engine *driver.Driver, stop func()) {
	standsIn := start == NativeAtFirst
	pool := wasm.NewPool(wasm.Config{Module: static.Engine(), CacheDir: wasm.UserCacheDir(), Unhurried: standsIn})
	var runner driver.Runner = pool
	if standsIn {
		runner = driver.Until(pool.Compiled(), driver.Native(), pool)
	}
	return driver.New(runner), func() { _ = pool.Close() }
}

// Path returns where a name that the user gave leads. An empty name stays empty.
func (e *Env) Path(name string) string { return PathFrom(e.Dir, name) }

// PathFrom is Path for a working folder alone.
func PathFrom(dir, name string) string {
	if dir == "" || name == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

// Open opens a file, or standard input for "-".
func (e *Env) Open(name string) (*os.File, error) {
	if name == "-" {
		return e.Stdin, nil
	}
	return os.Open(e.Path(name))
}
