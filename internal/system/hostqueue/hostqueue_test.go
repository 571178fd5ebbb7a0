package hostqueue

import (
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"
)

func TestEveryJobRunsOnceInItsHostsOrderAndIsForgotten(t *testing.T) {
	for seed := range 200 {
		steps := rapid.SliceOfN(rapid.IntRange(-3, 3), 0, 60).Example(seed)
		width := 1 + seed%3
		q := New[[2]int](width, 0) // a job is its host and its number there
		var added, started, busy [4]int
		var running [][2]int
		finish := func(i int) {
			q.Done(fmt.Sprint(running[i][0]))
			busy[running[i][0]]--
			running = slices.Delete(running, i, i+1)
		}
		for i := 0; i < len(steps) || len(running) > 0; i++ {
			switch {
			case i >= len(steps):
				finish(0)
			case steps[i] >= 0:
				q.Add(fmt.Sprint(steps[i]), [2]int{steps[i], added[steps[i]]})
				added[steps[i]]++
			case len(running) > 0:
				finish(-steps[i] % len(running))
			}
			for job, ok := q.Next(); ok; job, ok = q.Next() {
				if job[1] != started[job[0]] {
					t.Fatalf("seed %d: %v is out of order", seed, job)
				}
				started[job[0]]++
				busy[job[0]]++
				running = append(running, job)
			}
			for host := range busy {
				if busy[host] > width || busy[host] < width && started[host] < added[host] {
					t.Fatalf("seed %d: host %d runs %d of %d, with %d waiting", seed, host, busy[host], width, added[host]-started[host])
				}
			}
		}
		if started != added || q.Len()+len(q.hosts)+len(q.resting) != 0 {
			t.Fatalf("seed %d: started %v of %v, leaving %+v", seed, started, added, q)
		}
	}
}

func TestAHostRestsEvenWhenNothingWaitsForIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, began := New[int](1, time.Minute), time.Now()
		q.Add("a", 1)
		q.Next()
		q.Done("a")
		time.Sleep(time.Second)
		q.Add("a", 2)
		if job, ok := q.Next(); ok {
			t.Fatalf("job %d did not wait", job)
		}
		<-q.Rested()
		if job, _ := q.Next(); job != 2 || time.Since(began) != time.Minute {
			t.Errorf("got job %d after %v", job, time.Since(began))
		}
	})
}
