package safetytest

import (
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/indexai"
)

// An outage answers in place of f.
type outage func(w http.ResponseWriter, f file)

func answering(status int) outage {
	return func(w http.ResponseWriter, _ file) { w.WriteHeader(status) }
}

// breakingOff sends a part of the body, in eighths, and drops the connection.
func breakingOff(eighths int) outage {
	return func(w http.ResponseWriter, f file) {
		f.body = f.body[:len(f.body)*eighths/8]
		f.send(w)
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	}
}

var outages = []outage{
	answering(http.StatusInternalServerError), answering(http.StatusBadGateway),
	answering(http.StatusServiceUnavailable), answering(http.StatusTooManyRequests),
	breakingOff(0), breakingOff(1), breakingOff(4), breakingOff(7),
	func(http.ResponseWriter, file) { panic(http.ErrAbortHandler) },
	func(w http.ResponseWriter, _ file) { w.Header()["X-Flood"] = []string{strings.Repeat("~", 260<<10)} },
	func(w http.ResponseWriter, f file) {
		w.Header().Set("Content-Encoding", "gzip")
		f.body = packedStart(f.body)
		f.send(w)
	},
}

// packedStart is a gzip stream that ends in the middle of its one stored block.
func packedStart(body string) string {
	return "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff\x01\xff\xff\x00\x00" + body[:len(body)/2]
}

// flakySites serves the ordinary site under every host name. The name is the seed
// that decides which paths fail, and how.
type flakySites struct {
	ordinary site
	injected atomic.Int64
}

// soakHost names are all as long, so that no excerpt is cut at another place.
func soakHost(seed int) string { return fmt.Sprintf("http%d-%06d.%s", 1+min(seed%16, 1), seed, host) }

// isSound picks one site in ten to have no fault, so that one of our own making shows.
func isSound(name string) bool { return strings.HasSuffix(name, "0."+host) }

func (s *flakySites) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f, ok := s.ordinary[r.URL.Path]
	if !ok {
		f.status = http.StatusNotFound
	}
	f.body, f.header = strings.ReplaceAll(f.body, host, r.Host), f.header.Clone()
	for _, values := range f.header {
		values[0] = strings.ReplaceAll(values[0], host, r.Host)
	}
	hash := fnv.New64()
	_, _ = io.WriteString(hash, r.URL.Path+r.Host+r.URL.Path)
	if luck := hash.Sum64() >> 20; isSound(r.Host) || luck%16 > 0 {
		f.send(w)
	} else {
		s.injected.Add(1)
		outages[luck/16%uint64(len(outages))](w, f)
	}
}

// misjudged returns what a report on a site with outages concludes otherwise than the
// report on the same site without them. Evidence may differ, since it lists what failed.
func misjudged(want, got *readiness.Report) (list []string) {
	for i, g := range got.Checks {
		if w := want.Checks[i]; g.Status == check.Error || !g.Inconclusive && (g.Status != w.Status || g.Severe != w.Severe || g.Fix != w.Fix) {
			list = append(list, fmt.Sprintf("%s was %s, and is now %s", g.ID, w.Status, asText(g.Result)))
		}
	}
	if !got.Score.Inconclusive && asText(got.Score) != asText(want.Score) {
		list = append(list, "the score is "+asText(got.Score))
	}
	if !got.IndexAI.Inconclusive && (got.IndexAI.Level != want.IndexAI.Level || got.IndexAI.Passed != want.IndexAI.Passed) {
		list = append(list, "index-ai is "+asText(got.IndexAI))
	}
	for _, g := range got.IndexAI.Findings {
		if !g.Inconclusive && !slices.ContainsFunc(want.IndexAI.Findings, func(w indexai.Finding) bool { return w.ID == g.ID }) {
			list = append(list, "index-ai finds "+asText(g))
		}
	}
	return list
}

type usage struct{ heapMiB, descriptors, goroutines int }

func inUse() usage {
	runtime.GC()
	runtime.GC() // the second empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	open, _ := os.ReadDir("/dev/fd") // none, where there is no such folder
	return usage{int(stats.HeapAlloc >> 20), len(open), runtime.NumGoroutine()}
}

// TestSoak runs as many audits as READINESS_SOAK says.
func TestSoak(t *testing.T) {
	const workers = 64
	count, err := strconv.Atoi(os.Getenv("READINESS_SOAK"))
	if err != nil {
		count = 100
	}
	sites := &flakySites{ordinary: newSite(layout{})}
	guarded := serve(t, sites, true).Fetcher(t)
	opts := readiness.Options{Fetcher: guarded, Now: now, Limits: unhurried, Header: callerHeader}
	want, err := readiness.Audit(t.Context(), soakHost(0), opts)
	if err != nil || len(doubted(want)) > 0 {
		t.Fatalf("without faults: %v, %s", err, asText(want))
	}

	var seeds, inconclusive atomic.Int64
	var reported sync.Map
	runUpTo := func(last int) {
		var running sync.WaitGroup
		for range workers {
			running.Go(func() {
				for seed := int(seeds.Add(1)); seed <= last; seed = int(seeds.Add(1)) {
					got, err := readiness.Audit(t.Context(), "https://"+soakHost(seed), opts)
					if isSound(soakHost(seed)) && (err != nil || len(doubted(got)) > 0) {
						t.Errorf("seed %d has no fault: %v, %s", seed, err, asText(got))
					}
					if err != nil {
						if !errors.Is(err, readiness.ErrUnreachable) {
							t.Errorf("seed %d: %v", seed, err)
						}
						continue
					}
					inconclusive.Add(int64(min(len(doubted(got)), 1)))
					for _, fault := range misjudged(want, got) {
						if _, again := reported.LoadOrStore(fault[:min(len(fault), 34)], true); !again {
							t.Errorf("seed %d: %.900s", seed, fault)
						}
					}
				}
			})
		}
		running.Wait()
		seeds.Store(int64(last))
	}
	idle := inUse()
	settled := func() (u usage) {
		_ = guarded.Close()
		eventually(t, func() string {
			if u = inUse(); u.descriptors > idle.descriptors || u.goroutines > idle.goroutines {
				return fmt.Sprintf("%+v is in use after Close, and %+v was before", u, idle)
			}
			return ""
		})
		return u
	}
	runUpTo(max(count/10, workers))
	warm := settled()
	runUpTo(count)
	busy, end := inUse(), settled()
	t.Logf("%d audits, %d with inconclusive parts, %d faults; in use when warm %+v, before Close %+v, at the end %+v",
		count, inconclusive.Load(), sites.injected.Load(), warm, busy, end)
	if inconclusive.Load() < int64(count/4) {
		t.Error("too few faults were met")
	}
	// The shared Fetcher keeps some connections, and this process holds both ends.
	if busy.descriptors > idle.descriptors+2*1024 {
		t.Error("idle connections are not bounded")
	}
	// net/http is slow to let go of the buffers of the last few hundred that it closed.
	eventually(t, func() string {
		if heap := inUse().heapMiB; heap > warm.heapMiB+16 {
			return fmt.Sprintf("the heap has grown from %d MiB to %d", warm.heapMiB, heap)
		}
		return ""
	})
}
