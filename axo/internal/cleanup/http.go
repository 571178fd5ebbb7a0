package cleanup

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/weburl"

	"github.com/readiness/readiness/axo/internal/gateway"
)

// A creation is a request that made an object.
type creation struct {
	list      *List
	conn      *gateway.Conn
	request   fetch.Query
	target    *url.URL
	reply     fetch.Reply
	made      record
	addresses []candidate
}

// A candidate is an address at which the object may be.
type candidate struct {
	*url.URL
	// member is the one whose value was put at the end of the request's address. It is ""
	// if the service itself gave the address.
	member string
}

func (c *creation) findAddresses() {
	add := func(ref, member string) {
		u, err := c.target.Parse(ref)
		if ref == "" || err != nil || weburl.Origin(u) != weburl.Origin(c.target) || c.list.existed[bare(u)] {
			return
		}
		// Some calls answer 201 with the object that they were added to.
		if isParent := strings.HasPrefix(bare(c.target)+"/", bare(u)+"/"); !isParent || c.request.Method == http.MethodPut && bare(u) == bare(c.target) {
			u.RawQuery = ""
			c.addresses = append(c.addresses, candidate{u, member})
		}
	}
	if c.request.Method == http.MethodPut {
		add(c.request.URL, "")
		return
	}
	add(c.reply.Header.Get("Location"), "")
	add(c.made.text("url"), "url")
	add(c.made.text("self"), "self")
	ending := c.target.Path[len(strings.TrimSuffix(c.target.Path, "/")):]
	for _, member := range naming {
		if value := c.made.text(member); strings.Trim(value, ".") != "" {
			add(bare(c.target)+"/"+url.PathEscape(value)+ending, member)
		}
	}
}

func (c *creation) remove(ctx context.Context) string {
	answered, err := http.ParseTime(c.reply.Header.Get("Date"))
	obstacle := noWay
	switch {
	case c.reply.Status != http.StatusCreated:
		obstacle = fmt.Sprintf("the call answered %d and not 201, so it may not be new", c.reply.Status)
	case err == nil && c.made.predates(answered):
		obstacle = "it says that it is older than the call"
	default:
		if i := slices.IndexFunc(c.addresses, func(at candidate) bool { return c.isAt(ctx, at) }); i >= 0 {
			obstacle = c.delete(ctx, c.addresses[i].URL)
		}
	}
	// The agent may have deleted it itself.
	if slices.ContainsFunc(c.addresses, func(at candidate) bool { return slices.Contains(c.list.deleted, bare(at.URL)) }) {
		return ""
	}
	return obstacle
}

// isAt reports whether a DELETE at that address is offered, and would hit this very object.
func (c *creation) isAt(ctx context.Context, at candidate) bool {
	parameter, deletable := c.list.lastParameter(http.MethodDelete, at.URL)
	described := len(c.list.Surface.Operations()) > 0
	if _, readable := c.list.lastParameter(http.MethodGet, at.URL); described && (!deletable || !readable) {
		return deletable && (at.member == "" || c.takes(parameter, at.member))
	}
	reply, err := c.send(ctx, http.MethodGet, at.URL)
	if identity := c.made.identity(); identity != "" {
		return err == nil && reply.Status == http.StatusOK && readRecord(reply.Body).identity() == identity
	}
	return err == nil && reply.Status == http.StatusOK && at.member == ""
}

// takes reports whether a path parameter is named for that member: /tokens/{id},
// {token} and {token_id} all take the id.
func (c *creation) takes(parameter, member string) bool {
	parameter = strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(parameter))
	collection := bare(c.target)
	kind := strings.TrimSuffix(collection[strings.LastIndexByte(collection, '/')+1:], "s")
	return parameter == member || member == "id" && (parameter == kind+"id" || parameter == kind && c.made.text("number") == "")
}

func (c *creation) delete(ctx context.Context, u *url.URL) string {
	reply, err := c.send(ctx, http.MethodDelete, u)
	switch {
	case err != nil:
		return gateway.Cause(err)
	case reply.Status/100 != 2:
		return fmt.Sprintf("DELETE %s answered %d", u, reply.Status)
	}
	c.list.deleted = append(c.list.deleted, bare(u))
	return ""
}

// send acts as whoever created the object.
func (c *creation) send(ctx context.Context, method string, u *url.URL) (fetch.Reply, error) {
	header := c.request.Header.Clone()
	for _, ofTheWrite := range []string{"Content-Type", "Content-Length", "Idempotency-Key", "If-None-Match"} {
		header.Del(ofTheWrite)
	}
	return c.conn.Unmasked(ctx, fetch.Query{Method: method, URL: u.String(), Header: header, MaxRedirects: -1})
}

// lastParameter finds the operation that a request would be, and returns the name of
// the parameter that ends its path.
func (l *List) lastParameter(method string, u *url.URL) (name string, found bool) {
	for _, e := range l.Surface.Entries {
		if e.Spec == nil {
			continue
		}
		path, below := strings.CutPrefix(bare(u), e.Spec.Servers[0])
		for _, op := range e.Spec.Operations {
			written := strings.Split(strings.TrimSuffix(op.Path, "/"), "/")
			if below && op.Method == method && slices.EqualFunc(written, strings.Split(path, "/"), fills) {
				name, found = cmp.Or(name, strings.Trim(written[len(written)-1], "{}")), true
			}
		}
	}
	return name, found
}

func fills(written, used string) bool { return written == used || strings.HasPrefix(written, "{") }
