package driver

import "context"

// Until returns a runner that lends the engines of standIn until ready is closed, and from then on those of runner.
func Until(ready <-chan struct{}, standIn, runner Runner) Runner {
	return handover{ready: ready, standIn: standIn, runner: runner}
}

type handover struct {
	ready           <-chan struct{}
	standIn, runner Runner
}

func (h handover) current() Runner {
	select {
	case <-h.ready:
		return h.runner
	default:
		return h.standIn
	}
}

func (h handover) Run(ctx context.Context, work func(Call) error) error {
	return h.current().Run(ctx, work)
}

func (h handover) RunLong(ctx context.Context, work func(Call) error) error {
	return h.current().RunLong(ctx, work)
}

// Pausing returns a driver whose long work calls pause before each of its steps.
func (d *Driver) Pausing(pause func(context.Context)) *Driver {
	return &Driver{runner: pausing{d.runner, pause}, regexps: d.regexps}
}

type pausing struct {
	Runner
	pause func(context.Context)
}

func (p pausing) RunLong(ctx context.Context, work func(Call) error) error {
	return p.Runner.RunLong(ctx, func(call Call) error {
		return work(func(request, payload []byte) ([]byte, error) {
			p.pause(ctx)
			return call(request, payload)
		})
	})
}
