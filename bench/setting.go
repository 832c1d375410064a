package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
)

// printSetting prints the hardware and versions that the figures belong to.
func (b *bench) printSetting() {
	if b.quick {
		fmt.Printf("QUICK RUN: inputs are 1/%d of their stated size, so these figures mean nothing.\n\n", quickDivisor)
	}
	fmt.Printf("- Hardware: %s, %d cores, %s, %s/%s\n",
		b.processor(), runtime.NumCPU(), b.memory(), runtime.GOOS, runtime.GOARCH)
	fmt.Printf("- Software: %s, %s, Node %s, %s\n", b.firstLine(b.quire, "--version"), runtime.Version(),
		b.firstLine("node", "--version"), b.firstLine(findChromium(), "--version"))
	fmt.Printf("- Peers: @pierre/diffs %s, diff2html %s\n", peerVersion("@pierre/diffs"), peerVersion("diff2html"))
	fmt.Printf("- Medians of %d runs; %d for slow cases and %d for `quire page`\n", b.runs, b.slowRuns(), b.briefRuns())
	if b.oracle == "" {
		fmt.Println("- LEFT OUT: letagents. Set QUIRE_REFERENCE to a folder that holds letagents/oracle.mjs.")
	}
}

func (b *bench) firstLine(command string, args ...string) string {
	out, err := exec.CommandContext(b.ctx, command, args...).Output()
	if err != nil {
		return "(unknown)"
	}
	line, _, _ := strings.Cut(string(out), "\n")
	return strings.TrimSpace(line)
}

func (b *bench) processor() string {
	if runtime.GOOS == "darwin" {
		return b.firstLine("sysctl", "-n", "machdep.cpu.brand_string")
	}
	return procField("cpuinfo", "model name")
}

func (b *bench) memory() string {
	amount, unit := strings.TrimSuffix(procField("meminfo", "MemTotal"), " kB"), 1024.0
	if runtime.GOOS == "darwin" {
		amount, unit = b.firstLine("sysctl", "-n", "hw.memsize"), 1
	}
	n, err := strconv.ParseFloat(amount, 64)
	if err != nil {
		return "unknown memory"
	}
	return fmt.Sprintf("%.0f GiB", n*unit/(1<<30))
}

func procField(file, name string) string {
	text, _ := os.ReadFile("/proc/" + file)
	if match := regexp.MustCompile(name + `\s*:\s*(.+)`).FindSubmatch(text); match != nil {
		return string(match[1])
	}
	return "(unknown)"
}

func peerVersion(name string) string {
	var manifest struct{ Dependencies map[string]string }
	text, _ := os.ReadFile(filepath.Join(peersDir, "package.json"))
	if json.Unmarshal(text, &manifest) != nil {
		return "(unknown)"
	}
	return manifest.Dependencies[name]
}
