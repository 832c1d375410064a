package monitor

import (
	"net/http"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/quire-review/quire/server/internal/web"
)

// metrics are those of one server since its start.
type metrics struct {
	requests  *prometheus.CounterVec
	durations *prometheus.HistogramVec
	active    prometheus.Gauge
	// Streams counts the open event streams.
	Streams prometheus.Gauge
}

func newMetrics() metrics {
	return metrics{
		requests: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "quire_http_requests_total", Help: "Requests that have ended.",
		}, []string{"method", "route", "status"}),
		durations: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "quire_http_request_duration_seconds",
			Help:    "Time from a request's headers to the end of its reply.",
			Buckets: []float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 10, 60},
		}, []string{"method", "route"}),
		active:  prometheus.NewGauge(gauge("quire_http_requests_active", "Requests under way.")),
		Streams: prometheus.NewGauge(gauge("quire_event_streams_active", "Open event streams.")),
	}
}

func gauge(name, help string) prometheus.GaugeOpts {
	return prometheus.GaugeOpts{Name: name, Help: help}
}

// scrapeHandler registers the collectors at the first scrape, which most processes never get.
func (m *Monitor) scrapeHandler() web.Handler {
	lazily := sync.OnceValue(func() http.Handler {
		begun := prometheus.CounterOpts{Name: "quire_ingests_total", Help: "Reviews whose indexing has begun."}
		registry := prometheus.NewRegistry()
		registry.MustRegister(m.requests, m.durations, m.active, m.Streams,
			prometheus.NewCounterFunc(begun, func() float64 { return float64(m.hub.IngestsBegun()) }),
			prometheus.NewGaugeFunc(gauge("quire_ingests_active", "Reviews that are being indexed."),
				func() float64 { return float64(m.hub.IngestsActive()) }),
			prometheus.NewGaugeFunc(gauge("quire_ingests_limit", "Reviews that may be indexed at once."),
				func() float64 { return float64(m.hub.MaxIngests) }),
			collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
		return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
	})
	return func(c *web.Context) error {
		lazily().ServeHTTP(c.Response(), c.Request())
		return nil
	}
}
