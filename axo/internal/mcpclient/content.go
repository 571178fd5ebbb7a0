package mcpclient

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const maxOffers = 100

// An Offer is a resource, a template of resources or a prompt.
type Offer struct {
	Name        string // the URI, its template, or the prompt's name
	Description string
}

// Resources lists the first page of the server's resources, and of its templates.
func (c *Client) Resources(ctx context.Context) (offers []Offer, err error) {
	if offered := c.session.InitializeResult().Capabilities; offered == nil || offered.Resources == nil {
		return nil, nil
	}
	err = c.do(func() error {
		// A server may well have only one of the two lists.
		templates, noTemplates := c.session.ListResourceTemplates(ctx, nil)
		if noTemplates == nil {
			for _, t := range templates.ResourceTemplates {
				offers = c.appendOffer(offers, t.URITemplate, t.Name+". "+t.Description)
			}
		}
		list, err := c.session.ListResources(ctx, nil)
		if err != nil {
			return noTemplates
		}
		for _, r := range list.Resources {
			offers = c.appendOffer(offers, r.URI, r.Name+". "+r.Description)
		}
		return nil
	})
	return offers, err
}

// Prompts lists the first page of the server's prompts.
func (c *Client) Prompts(ctx context.Context) (offers []Offer, err error) {
	if offered := c.session.InitializeResult().Capabilities; offered == nil || offered.Prompts == nil {
		return nil, nil
	}
	err = c.do(func() error {
		list, err := c.session.ListPrompts(ctx, nil)
		if err != nil {
			return err
		}
		for _, p := range list.Prompts {
			arguments, _ := json.Marshal(append([]*mcp.PromptArgument{}, p.Arguments...)) // they were decoded from JSON
			offers = c.appendOffer(offers, p.Name, fmt.Sprintf("%s | arguments: %s", p.Description, arguments))
		}
		return nil
	})
	return offers, err
}

func (c *Client) appendOffer(offers []Offer, name, description string) []Offer {
	if len(offers) == maxOffers {
		return offers
	}
	return append(offers, Offer{c.clean(name, 250), c.clean(description, 2000)})
}

// Read returns a resource as text.
func (c *Client) Read(ctx context.Context, uri string) (string, error) {
	var parts []string
	err := c.do(func() error {
		result, err := c.session.ReadResource(ctx, &mcp.ReadResourceParams{URI: uri})
		if err != nil {
			return err
		}
		for _, resource := range result.Contents {
			parts = append(parts, resourceText(resource))
		}
		return nil
	})
	return c.gateway.Secrets.Redact(strings.Join(parts, "\n")), err
}

// Prompt returns a prompt's messages as text.
func (c *Client) Prompt(ctx context.Context, name string, arguments map[string]string) (string, error) {
	var parts []string
	err := c.do(func() error {
		result, err := c.session.GetPrompt(ctx, &mcp.GetPromptParams{Name: name, Arguments: arguments})
		if err != nil {
			return err
		}
		for _, message := range result.Messages {
			parts = append(parts, fmt.Sprintf("%s: %s", message.Role, contentText(message.Content)))
		}
		return nil
	})
	return c.gateway.Secrets.Redact(strings.Join(parts, "\n")), err
}

func resultText(result *mcp.CallToolResult) string {
	var parts []string
	for _, content := range result.Content {
		parts = append(parts, contentText(content))
	}
	if data, err := json.Marshal(result.StructuredContent); err == nil && result.StructuredContent != nil && !slices.Contains(parts, string(data)) {
		parts = append(parts, string(data))
	}
	return strings.Join(parts, "\n")
}

func contentText(content mcp.Content) string {
	switch content := content.(type) {
	case *mcp.TextContent:
		return content.Text
	case *mcp.ImageContent:
		return Binary(content.MIMEType, len(content.Data))
	case *mcp.AudioContent:
		return Binary(content.MIMEType, len(content.Data))
	case *mcp.ResourceLink:
		return strings.TrimSpace(fmt.Sprintf("[A link to the resource %s] %s %s", content.URI, content.Name, content.Description))
	case *mcp.EmbeddedResource:
		if content.Resource != nil {
			return resourceText(content.Resource)
		}
	}
	return "[Content of a kind that these tools cannot show.]"
}

func resourceText(r *mcp.ResourceContents) string {
	if len(r.Blob) > 0 {
		return r.URI + ": " + Binary(r.MIMEType, len(r.Blob))
	}
	return r.URI + ": " + r.Text
}

// Binary stands for content that is not text.
func Binary(mediaType string, size int) string {
	return fmt.Sprintf("[The service delivered %d bytes of %s, which these tools cannot show.]", size, mediaType)
}
