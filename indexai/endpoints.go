package indexai

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/system/task"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/visit/sizelimit"
	"github.com/readiness/readiness/internal/weburl"
)

// An endpointCheck requests the clean text of nodes, several at a time.
type endpointCheck struct {
	*validation
	allowed *scope
	nodes   []node
	// queue has the first node of each endpoint to check.
	queue []int32
	// large admits the few workers that may hold a long text at once.
	large *task.Gate

	taken, measured atomic.Int64
	expired         atomic.Pointer[cause] // set when the time has run out

	mu      sync.Mutex
	checked int
}

func (v *validation) judgeEndpoints(l *findingLog, nodes []node, allowed *scope) {
	c := &endpointCheck{validation: v, allowed: allowed, nodes: nodes, large: task.NewGate(2)}
	total := c.plan(l)
	if v.Progress != nil && len(c.queue) > 0 {
		v.Progress(0, len(c.queue))
	}
	logs := make([]*findingLog, min(allowed.Session.Limits().PerHost, len(c.queue)))
	var workers task.Team
	for i := range logs {
		logs[i] = &findingLog{}
		workers.Go(func() { c.work(logs[i]) })
	}
	workers.Wait()
	if expired := c.expired.Load(); expired != nil {
		found := fmt.Sprintf("%d of %s unchecked, after %s", len(c.queue)-c.checked, prose.Count(len(c.queue), "endpoint"), expired.found)
		l.addCause(endpointFound, place{}, cause{found, true}, "time to check them all")
	}
	l.merge(logs...)
	v.report.Endpoints = &EndpointSummary{Total: total, Checked: c.checked, Measured: int(c.measured.Load())}
}

// plan fills the queue, and returns the number of distinct endpoints. The origin
// rule costs no request, so it is applied to all of them.
func (c *endpointCheck) plan(l *findingLog) int {
	// A resolved URL may be far longer than its reference, so only a hash is kept.
	last := make(map[[16]byte]int32, len(c.nodes))
	for i := 0; i < len(c.nodes) && c.ctx.Err() == nil; i++ {
		n := &c.nodes[i]
		if n.ref == "" {
			continue
		}
		address := n.ref[:min(len(n.ref), weburl.MaxBytes+1)]
		u, err := resolve(n.page.url, n.ref)
		if err == nil {
			address, err = u.String(), c.allowed.covers(u)
		}
		if err != nil {
			refused(l, n.field("llm_url"), err)
			n.ref = ""
		}
		sum := sha256.Sum256([]byte(address))
		key := [16]byte(sum[:])
		if previous, shared := last[key]; shared {
			c.nodes[previous].sharesWith = int32(i)
		} else {
			c.queue = append(c.queue, int32(i))
		}
		last[key] = int32(i)
	}
	total := len(c.queue)
	if c.Sample > 0 && c.Sample < total {
		for i := range c.Sample {
			c.queue[i] = c.queue[int64(i)*int64(total-1)/int64(max(c.Sample-1, 1))]
		}
		c.queue = c.queue[:c.Sample]
	}
	return total
}

func (c *endpointCheck) work(l *findingLog) {
	session := c.allowed.Session.Context()
	for c.ctx.Err() == nil && c.expired.Load() == nil {
		if l.order = int(c.taken.Add(1)); l.order > len(c.queue) {
			return
		}
		// Refusals make no request, so no request would fail for want of time.
		err := context.Cause(session)
		if err == nil {
			err = c.check(l, c.queue[l.order-1])
		}
		if err != nil {
			expired := failureCause(err)
			c.expired.Store(&expired)
			return
		}
		c.advance()
	}
}

func (c *endpointCheck) advance() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.checked++; c.Progress != nil {
		c.Progress(c.checked, len(c.queue))
	}
}

// check judges the endpoint of a node. The only error is running out of time.
func (c *endpointCheck) check(l *findingLog, first int32) error {
	n := &c.nodes[first]
	u, err := resolve(n.page.url, n.ref)
	if n.ref == "" || err != nil {
		return nil // refused by plan
	}
	address := u.String()
	q := c.allowed.query(address)
	q.MaxBytes = sizelimit.Card(c.allowed.Session.Limits())
	reply, err := c.allowed.Session.Do(c.ctx, q)
	if q.MaxBytes < c.allowed.fileBytes && overflowed(reply, int(q.MaxBytes)) && c.large.Enter(c.ctx, "") == nil {
		defer c.large.Leave("")
		reply, err = c.allowed.Session.Do(c.ctx, c.allowed.query(address))
	}
	for _, failure := range []error{err, reply.Cut} {
		if failure != nil && outOfTime(failure) {
			return failure
		}
	}
	declared := place{node: n.id}
	if err != nil {
		declared = n.field("llm_url")
	}
	if c.allowed.served(l, endpointFound, declared, address, reply, err) {
		c.judgeBody(l, first, reply)
	}
	return nil
}

func (c *endpointCheck) judgeBody(l *findingLog, first int32, reply fetch.Reply) {
	at := place{url: reply.URL, node: c.nodes[first].id}
	judgeMediaType(l, endpointMediaType, at, reply, "text/markdown", "text/plain")
	if reply.Cut != nil {
		l.addCause(endpointFound, at, cutCause(reply.Cut), "a whole body")
		return
	}
	c.scanText(l, at, reply.Body)
	if !l.holds(endpointUTF8, utf8.ValidString(reply.Body)) {
		offset, line := firstInvalid(reply.Body)
		at.line = line
		l.add(endpointUTF8, at, fmt.Sprintf("the byte 0x%02X at offset %d", reply.Body[offset], offset), "UTF-8")
		return
	}
	c.measured.Add(1)
	chars, hash := measure(c.ctx, reply.Body)
	for i := first; ; {
		c.nodes[i].compare(l, int64(chars), hash, len(reply.Body))
		if i = c.nodes[i].sharesWith; i == 0 || c.ctx.Err() != nil {
			return
		}
	}
}

// compare judges what a node declares against what was measured.
func (n *node) compare(l *findingLog, chars int64, hash string, bytes int) {
	if n.hash != "" && !l.holds(contentHash, n.hash == hash) {
		l.add(contentHash, n.field("content_sha256"), "", `"`+hash+`"`)
	}
	wrong := func(r rule, bound string) {
		expected := bound + strconv.FormatInt(chars, 10) + ", the code points of its text after NFC"
		if n.chars == int64(bytes) && r == exactCount {
			expected += ", and not its bytes"
		}
		l.add(r, n.field("content_chars"), "", expected)
	}
	switch {
	case n.chars == 0:
	case !n.isMax:
		if !l.holds(exactCount, n.chars == chars) {
			wrong(exactCount, "")
		}
	case !l.holds(maxCount, n.chars >= chars):
		wrong(maxCount, "at least ")
	case !l.holds(tightMax, n.chars <= 2*chars):
		wrong(tightMax, "at most twice ")
	}
}
