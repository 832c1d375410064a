// Package enginetest gives tests the engine, native or under wazero.
package enginetest

import (
	"os"
	"sync"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/static"
	"github.com/quire-review/quire/wasm"
)

var pool = sync.OnceValue(func() *wasm.Pool {
	return wasm.NewPool(wasm.Config{Module: static.Engine(), CacheDir: wasm.UserCacheDir()})
})

// Wazero returns the engine as the program runs it. All tests of a process share its instances, and all processes
// share its compiled code, which is kept in the user's cache beside that of the grammars.
func Wazero() *driver.Driver { return driver.New(pool()) }

// Default returns a new native engine, or Wazero if QUIRE_TEST_WAZERO is 1.
func Default() *driver.Driver {
	if os.Getenv("QUIRE_TEST_WAZERO") == "1" {
		return Wazero()
	}
	return driver.New(driver.Native())
}
