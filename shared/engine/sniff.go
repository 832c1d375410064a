package engine

import (
	"errors"
	"io"

	"github.com/quire-review/quire/shared/decode"
	"github.com/quire-review/quire/shared/letagents"
)

type inputKind int

const (
	plainInput inputKind = iota
	decodedInput
	letagentsInput
)

func sniff(input io.Reader) (io.Reader, inputKind, error) {
	stream, decoded, err := decode.Open(input)
	if err != nil {
		return nil, 0, err
	}
	head, err := stream.Peek(letagents.HeadSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, 0, err
	}
	if letagents.Is(head) {
		return stream, letagentsInput, nil
	}
	if decoded {
		return stream, decodedInput, nil
	}
	return stream, plainInput, nil
}
