package ingest

import (
	"fmt"
	"os"
)

// TemporaryFile returns a file that has no name where the system allows it, so that not even a kill leaves it
// behind. An empty folder means the system's.
func TemporaryFile(folder string) (file *os.File, remove func(), err error) {
	file, err = os.CreateTemp(folder, "quire-*")
	if err != nil {
		return nil, nil, fmt.Errorf("create a temporary file: %w", err)
	}
	unlinked := os.Remove(file.Name()) == nil
	return file, func() {
		_ = file.Close()
		if !unlinked {
			_ = os.Remove(file.Name())
		}
	}, nil
}
