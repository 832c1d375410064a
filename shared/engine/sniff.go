package engine

import (
	"bufio"
	"errors"
	"io"

	"github.com/quire-review/quire/shared/letagents"
)

type inputKind int

const (
	plainInput inputKind = iota
	letagentsInput
)

func sniff(input io.Reader) (io.Reader, inputKind, error) {
	stream := bufio.NewReader(input)
	head, err := stream.Peek(letagents.HeadSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, 0, err
	}
	if letagents.Is(head) {
		return stream, letagentsInput, nil
	}
	return stream, plainInput, nil
}
