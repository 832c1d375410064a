package monitor

import (
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/quire-review/quire/internal/hub"
)

// metrics are those of one server since its start.
type metrics struct {
	requests        *prometheus.CounterVec
	durations       *prometheus.HistogramVec
	active, streams prometheus.Gauge
}

func newMetrics() *metrics {
	return &metrics{
		requests: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "quire_http_requests_total", Help: "Requests that have ended.",
		}, []string{"method", "route", "status"}),
		durations: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "quire_http_request_duration_seconds", Help: "Time from a request's headers to the end of its reply.",
			Buckets: []float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 10, 60},
		}, []string{"method", "route"}),
		active:  prometheus.NewGauge(prometheus.GaugeOpts{Name: "quire_http_requests_active", Help: "Requests under way."}),
		streams: prometheus.NewGauge(prometheus.GaugeOpts{Name: "quire_event_streams_active", Help: "Open event streams."}),
	}
}

func (m *metrics) count(method, pattern string, status int, took time.Duration) {
	m.requests.WithLabelValues(method, pattern, strconv.Itoa(status)).Inc()
	m.durations.WithLabelValues(method, pattern).Observe(took.Seconds())
}

// handler registers the collectors at the first scrape, which most processes never get.
func (m *metrics) handler(h *hub.Hub) echo.HandlerFunc {
	lazily := sync.OnceValue(func() http.Handler {
		registry := prometheus.NewRegistry()
		registry.MustRegister(m.requests, m.durations, m.active, m.streams,
			prometheus.NewCounterFunc(prometheus.CounterOpts{Name: "quire_ingests_total", Help: "Reviews whose indexing has begun."},
				func() float64 { return float64(h.IngestsBegun()) }),
			prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "quire_ingests_active", Help: "Reviews that are being indexed."},
				func() float64 { return float64(h.IngestsActive()) }),
			prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "quire_ingests_limit", Help: "Reviews that may be indexed at once."},
				func() float64 { return float64(h.MaxIngests) }),
			collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
		return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
	})
	return func(c echo.Context) error {
		lazily().ServeHTTP(c.Response(), c.Request())
		return nil
	}
}
