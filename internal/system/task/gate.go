package task

import (
	"context"
	"sync"
)

// A Gate lets a fixed number of holders through for each key, in the order of
// their arrival. It keeps nothing for a key that is not in use.
type Gate struct {
	width int
	mu    sync.Mutex
	lanes map[string]*lane
}

type lane struct {
	slots chan struct{}
	users int
}

// NewGate returns a Gate that admits width holders a key.
func NewGate(width int) *Gate {
	return &Gate{width: width, lanes: map[string]*lane{}}
}

// Enter waits for a place. Unless it fails, Leave must follow, once.
func (g *Gate) Enter(ctx context.Context, key string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	g.mu.Lock()
	l := g.lanes[key]
	if l == nil {
		l = &lane{slots: make(chan struct{}, g.width)}
		g.lanes[key] = l
	}
	l.users++
	g.mu.Unlock()
	select {
	case l.slots <- struct{}{}:
		return nil
	case <-ctx.Done():
		g.forget(key)
		return ctx.Err()
	}
}

// Leave gives a place back.
func (g *Gate) Leave(key string) {
	<-g.forget(key).slots
}

func (g *Gate) forget(key string) *lane {
	g.mu.Lock()
	defer g.mu.Unlock()
	l := g.lanes[key]
	if l.users--; l.users == 0 {
		delete(g.lanes, key)
	}
	return l
}
