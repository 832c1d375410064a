package wasm

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// An instance is one engine with its own memory. It has one caller at a time.
type instance struct {
	module                             api.Module
	reserveInput, answer, replyAddress api.Function
	stderr                             outputStart
	// Once trap is set, the guest's state is unknown. invoke and view then do nothing.
	trap error
}

func (p *program) instantiate() (*instance, error) {
	in := new(instance)
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions("_initialize").
		WithStderr(&in.stderr).WithSysNanotime().WithRandSource(rand.Reader)
	ctx := experimental.WithMemoryAllocator(context.Background(), allocator)
	module, err := p.runtime.InstantiateModule(ctx, p.module, config)
	if err != nil {
		return nil, fmt.Errorf("start the engine: %w", err)
	}
	in.module = module
	in.reserveInput = module.ExportedFunction("input")
	in.answer = module.ExportedFunction("call")
	in.replyAddress = module.ExportedFunction("reply")
	return in, nil
}

func (in *instance) call(request, payload []byte) ([]byte, error) {
	size := len(request) + len(payload)
	input := in.view(in.invoke(in.reserveInput, size), uint32(size))
	if in.trap != nil {
		return nil, in.trap
	}
	copy(input, request)
	copy(input[len(request):], payload)
	replySize := in.invoke(in.answer, len(request))
	reply := in.view(in.invoke(in.replyAddress, 0), replySize)
	return reply, in.trap
}

func (in *instance) invoke(function api.Function, argument int) uint32 {
	if in.trap != nil {
		return 0
	}
	stack := [...]uint64{uint64(argument)}
	if err := function.CallWithStack(context.Background(), stack[:]); err != nil {
		cause, _, _ := strings.Cut(string(in.stderr)+err.Error(), "\n")
		in.trap = errors.New("the engine stopped: " + cause)
	}
	return uint32(stack[0])
}

// view returns guest memory, which goes stale at the next call.
func (in *instance) view(address, size uint32) []byte {
	if in.trap != nil {
		return nil
	}
	data, ok := in.module.Memory().Read(address, size)
	if !ok {
		in.trap = fmt.Errorf("the engine pointed to %d bytes at %#x, outside its memory", size, address)
	}
	return data
}

func (in *instance) close() { _ = in.module.Close(context.Background()) }

// outputStart keeps the start of what the guest prints, which names the cause of a trap.
type outputStart []byte

func (s *outputStart) Write(text []byte) (int, error) {
	const kept = 200
	room := kept - len(*s)
	*s = append(*s, text[:min(len(text), room)]...)
	return len(text), nil
}
