package driver

import (
	"context"
	"encoding/binary"
	"errors"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/quire-review/quire/internal/syntax"
)

// Parsed is a file whose sides were given to the parser. Result says whether that could read them.
type Parsed struct {
	Path string
	// After is the text of the new side. It is valid only during the call that gives it.
	After  []byte
	Result syntax.Result
}

// parseAll answers the engine's request for syntax trees, on all cores. docs/internals/engine.md has the form of both.
func parseAll(ctx context.Context, sources []byte, parsed func(Parsed)) ([]byte, error) {
	var fields [][]byte // the path and the two sides of each file
	for len(sources) > 0 {
		size, used := binary.Uvarint(sources)
		if used <= 0 || size > uint64(len(sources)-used) {
			return nil, errors.New("the engine's request to parse is cut short")
		}
		fields, sources = append(fields, sources[used:used+int(size)]), sources[used+int(size):]
	}
	results := make([]syntax.Result, len(fields)/3)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range results {
		parse := func() (err error) {
			results[i], err = syntax.Read(ctx, string(fields[3*i]), fields[3*i+1], fields[3*i+2])
			return err
		}
		group.Go(func() error { return Recovering(parse) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var reply []byte
	for i, result := range results {
		if parsed != nil {
			parsed(Parsed{Path: string(fields[3*i]), After: fields[3*i+2], Result: result})
		}
		var skipped []byte
		if result.Skipped != 0 {
			skipped = []byte{byte(result.Skipped)}
		}
		for _, field := range [][]byte{skipped, result.Before, result.After} {
			reply = append(binary.AppendUvarint(reply, uint64(len(field))), field...)
		}
	}
	return reply, nil
}
