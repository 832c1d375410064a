package browsertest

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
)

var chromiumNames = []string{
	"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome",
	"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	`C:\Program Files\Google\Chrome\Application\chrome.exe`,
}

// Main runs the tests of a package in one Chromium, whose start costs more than most tests do. Call it from TestMain.
// Without it, Chromium ends whenever its last tab closes.
func Main(m *testing.M) int {
	chromium.retain()
	defer chromium.release()
	return m.Run()
}

var chromium chromiumProcess

// A chromiumProcess starts for its first tab, and ends when its last user releases it.
type chromiumProcess struct {
	mutex   sync.Mutex
	users   int
	browser context.Context // nil unless it runs
	stop    context.CancelFunc
}

func (p *chromiumProcess) retain() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.users++
}

func (p *chromiumProcess) release() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.users--
	if p.users == 0 && p.browser != nil {
		p.stop()
		p.browser = nil
	}
}

// start returns the running browser, or starts one.
func (p *chromiumProcess) start(path string) (context.Context, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.browser != nil && p.browser.Err() == nil {
		return p.browser, nil
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), chromiumOptions(path)...)
	browser, _ := chromedp.NewContext(allocator) // it ends with the allocator
	if err := chromedp.Do(browser); err != nil {
		stop()
		return nil, err
	}
	p.browser, p.stop = browser, stop
	return browser, nil
}

// unusedFeatures are parts of Chromium's own window, and a spare process. With them a new tab takes three times the
// processor time.
var unusedFeatures = []string{
	"Translate", "SpareRendererForSitePerProcess", "InitialWebUI", "PreloadTopChromeWebUI",
	"WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "WebUIReloadButton",
}

func chromiumOptions(path string) []chromedp.ExecAllocatorOption {
	return slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path),
		chromedp.DisableGPU,
		chromedp.WSURLReadTimeout(waitTimeout),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-features", strings.Join(unusedFeatures, ",")),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium does not start as root with its sandbox
	})
}
