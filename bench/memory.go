package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/heapprofiler"
	"github.com/chromedp/cdproto/memory"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// memory adds up what the page and its workers hold, once colour has settled and after a garbage collection.
func (t *tab) memory() (float64, error) {
	if _, err := t.await("probe.coloured()"); err != nil {
		return 0, err
	}
	heap, wasm, err := isolateMemory(t.ctx)
	if err != nil {
		return 0, err
	}
	targets, err := chromedp.Targets(t.ctx)
	if err != nil {
		return 0, err
	}
	for _, info := range targets {
		if info.Type != "worker" || info.BrowserContextID != chromedp.FromContext(t.ctx).BrowserContextID {
			continue
		}
		worker, detach := chromedp.NewContext(t.ctx, chromedp.WithTargetID(info.TargetID), chromedp.WithDetachOnCancel())
		workerHeap, workerWasm, err := isolateMemory(worker)
		detach()
		if err != nil {
			return 0, fmt.Errorf("worker %s: %w", info.URL, err)
		}
		heap, wasm = heap+workerHeap, wasm+workerWasm
	}
	if t.viewer == quireViewer && wasm == 0 {
		return 0, errors.New("the engine's memory was not found, so the sum would be too low")
	}
	return heap + wasm, nil
}

// nodes counts the DOM's nodes, with those that are detached but not yet collected.
func (t *tab) nodes() (float64, error) {
	counters, err := chromedp.Call(t.ctx, memory.GetDOMCounters, cdp.Empty{})
	if err != nil {
		return 0, err
	}
	return float64(counters.Nodes), nil
}

func isolateMemory(ctx context.Context) (heap, wasm float64, err error) {
	if _, err := chromedp.Call(ctx, heapprofiler.CollectGarbage, cdp.Empty{}); err != nil {
		return 0, 0, err
	}
	usage, err := chromedp.Call(ctx, runtime.GetHeapUsage, cdp.Empty{})
	if err != nil {
		return 0, 0, err
	}
	wasm, err = wasmMemory(ctx)
	return usage.UsedSize + usage.EmbedderHeapUsedSize + usage.BackingStorageSize, wasm, err
}

// wasmMemory finds every live WebAssembly.Memory, so the page need not expose its own.
func wasmMemory(ctx context.Context) (float64, error) {
	prototype, err := chromedp.Call(ctx, runtime.Evaluate, runtime.EvaluateParams{Expression: "WebAssembly.Memory.prototype"})
	if err != nil {
		return 0, err
	}
	found, err := chromedp.Call(ctx, runtime.QueryObjects, runtime.QueryObjectsParams{PrototypeObjectID: prototype.Result.ObjectID})
	if err != nil {
		return 0, err
	}
	return chromedp.Run(ctx, chromedp.CallFunctionOn[float64](
		"function () { return this.reduce((sum, memory) => sum + memory.buffer.byteLength, 0) }",
		func(params *runtime.CallFunctionOnParams) { params.ObjectID = found.Objects.ObjectID }))
}
