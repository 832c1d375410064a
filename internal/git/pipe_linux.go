package git

import (
	"io"
	"syscall"
)

// widen lets git run ahead of a reader that works in bursts. The usual 64 KiB would stall it at each one.
func widen(pipe io.Reader) {
	const size = 1 << 20 // the most that Linux grants by default
	file, ok := pipe.(syscall.Conn)
	if !ok {
		return
	}
	if raw, err := file.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			_, _, _ = syscall.Syscall(syscall.SYS_FCNTL, fd, syscall.F_SETPIPE_SZ, size)
		})
	}
}
