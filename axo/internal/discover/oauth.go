package discover

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"sync"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/format/sniff"
	"github.com/readiness/readiness/internal/visit/oauthmeta"
	"github.com/readiness/readiness/internal/weburl"

	"github.com/readiness/readiness/axo/internal/gateway"
)

const maxResources = 4

// readOAuth keeps the metadata that lets an agent get furthest by itself.
func (c *crawler) readOAuth(ctx context.Context) {
	conn, err := c.gateway.Open(ctx, gateway.Access{AuthServers: true})
	if err != nil {
		return
	}
	defer conn.Close()
	var resources []string
	challenges := map[string][]string{}
	for _, e := range c.Of(MCP) {
		resources, challenges[e.URL] = append(resources, e.URL), e.Challenges
	}
	for _, e := range c.Of(OpenAPI) {
		if e.Spec != nil {
			resources = append(resources, e.Spec.Servers[0])
		}
	}
	resources = slices.Compact(append(resources[:min(len(resources), maxResources)], weburl.Origin(c.root)))
	get := func(ctx context.Context, urls ...string) []oauthmeta.Answer { return c.getMetadata(ctx, conn, urls) }
	best, unread := oauthmeta.State(-1), ""
	for _, resource := range resources {
		metadata := oauthmeta.Discover(ctx, get, resource, challenges[resource])
		if state, server := metadata.Registration(); server != nil && state > best {
			best, c.OAuth, c.Resource = state, metadata, resource
		}
		if len(metadata.Unread) > 0 && unread == "" {
			unread = metadata.Unread[0].URL + " was not read: " + metadata.Unread[0].Message
		}
		if best == oauthmeta.Automatic {
			break
		}
	}
	if best < 0 && unread != "" {
		c.OAuth.Inconclusive = true
		c.note("%s", unread)
	}
	c.declareEndpoints()
}

// declareEndpoints lets a server's endpoints be on other hosts of its own domain.
func (c *crawler) declareEndpoints() {
	for _, server := range c.OAuth.Servers {
		issuer, err := url.Parse(server.URL)
		for _, address := range []string{server.AuthorizationEndpoint, server.TokenEndpoint, server.RegistrationEndpoint} {
			if u, bad := url.Parse(address); err == nil && bad == nil && gateway.SameSite(issuer, u) {
				c.gateway.Declare(u)
			}
		}
	}
}

func (c *crawler) getMetadata(ctx context.Context, conn *gateway.Conn, urls []string) []oauthmeta.Answer {
	answers := make([]oauthmeta.Answer, len(urls))
	var fetching sync.WaitGroup
	for i, address := range urls {
		fetching.Go(func() {
			reply, err := conn.Do(ctx, fetch.Query{URL: address, MaxBytes: 256 << 10})
			if errors.Is(err, gateway.ErrScope) {
				return
			}
			answers[i] = oauthmeta.Answer{Reply: reply, Err: err, Found: err == nil && reply.Status == http.StatusOK && !sniff.IsHTML(reply.Body)}
		})
	}
	fetching.Wait()
	for _, answer := range answers {
		c.declareServers(answer)
	}
	return answers
}

// declareServers believes only the service's own resource metadata.
func (c *crawler) declareServers(answer oauthmeta.Answer) {
	var resource struct {
		Servers []string `json:"authorization_servers"`
	}
	from, err := url.Parse(answer.Reply.URL)
	if err != nil || !answer.Found || !c.gateway.InScope(from) || json.Unmarshal([]byte(answer.Reply.Body), &resource) != nil {
		return
	}
	for _, address := range resource.Servers[:min(len(resource.Servers), maxResources)] {
		if u, err := url.Parse(address); err == nil {
			c.gateway.Declare(u)
		}
	}
}
