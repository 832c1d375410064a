package serving

import (
	"errors"
	"io"
	"net"
	"os"
	"time"
)

// ReadFrom lets the kernel send a stretch of a file. What a slow client has not taken soon goes through Write.
func (c *watchedConn) ReadFrom(from io.Reader) (sent int64, err error) {
	tcp, isTCP := c.Conn.(*net.TCPConn)
	if stretch, isStretch := from.(*io.LimitedReader); isStretch && isTCP {
		if file, isFile := stretch.R.(io.Seeker); isFile {
			length := stretch.N
			_ = c.SetWriteDeadline(time.Now().Add(c.stall / 4))
			if sent, err = tcp.ReadFrom(stretch); !errors.Is(err, os.ErrDeadlineExceeded) {
				return sent, err
			}
			// A system without sendfile may have read more than it sent.
			if _, err := file.Seek(sent-(length-stretch.N), io.SeekCurrent); err != nil {
				return sent, err
			}
			stretch.N = length - sent
		}
	}
	rest, err := io.Copy(struct{ io.Writer }{c}, from)
	return sent + rest, err
}
