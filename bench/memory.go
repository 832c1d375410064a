package main

import (
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/heapprofiler"
	"github.com/chromedp/cdproto/memory"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// memory adds up what the page and its workers hold, once colour has settled and after a garbage collection.
func (t *tab) memory() float64 {
	t.await("probe.coloured()")
	heap, wasm := isolateMemory(t.ctx)
	for _, info := range must(chromedp.Targets(t.ctx)) {
		if info.Type != "worker" || info.BrowserContextID != chromedp.FromContext(t.ctx).BrowserContextID {
			continue
		}
		labelled("worker "+info.URL, func() {
			id := chromedp.WithTargetID(info.TargetID)
			worker, detach := chromedp.NewContext(t.ctx, id, chromedp.WithDetachOnCancel())
			defer detach()
			workerHeap, workerWasm := isolateMemory(worker)
			heap += workerHeap
			wasm += workerWasm
		})
	}
	if t.viewer == quireViewer && wasm == 0 {
		failf("the engine's memory was not found, so the sum would be too low")
	}
	return heap + wasm
}

// nodes counts the DOM's nodes, with those that are detached but not yet collected.
func (t *tab) nodes() float64 {
	return float64(must(chromedp.Call(t.ctx, memory.GetDOMCounters, cdp.Empty{})).Nodes)
}

func isolateMemory(ctx context.Context) (heap, wasm float64) {
	must(chromedp.Call(ctx, heapprofiler.CollectGarbage, cdp.Empty{}))
	usage := must(chromedp.Call(ctx, runtime.GetHeapUsage, cdp.Empty{}))
	return usage.UsedSize + usage.EmbedderHeapUsedSize + usage.BackingStorageSize, wasmMemory(ctx)
}

// wasmMemory finds every live WebAssembly.Memory, so the page need not expose its own.
func wasmMemory(ctx context.Context) float64 {
	query := runtime.QueryObjectsParams{PrototypeObjectID: objectOf(ctx, "WebAssembly.Memory.prototype")}
	found := must(chromedp.Call(ctx, runtime.QueryObjects, query))
	return must(chromedp.Run(ctx, chromedp.CallFunctionOn[float64](
		"function () { return this.reduce((sum, memory) => sum + memory.buffer.byteLength, 0) }",
		func(params *runtime.CallFunctionOnParams) { params.ObjectID = found.Objects.ObjectID })))
}
