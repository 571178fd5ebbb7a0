// Package anthropic adapts Anthropic's Messages API to [llm.Model], through
// the official SDK.
//
// Prompt caching is on: the tools and system prompt are marked for the cache,
// and so is the end of a conversation that has tools or earlier turns, so each
// step of a tool loop pays in full only for what is new. A turn's blocks,
// thinking included, travel in [llm.Message.State] and are sent back as they came,
// as the API requires. The API has no seed,
// so [llm.Request.Seed] is ignored.
package anthropic

import (
	"context"
	"fmt"
	"net/http"
	"time"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/readiness/readiness/llm"
	"github.com/readiness/readiness/llm/internal/wire"
)

// Options configure [New]. The zero value reads the environment.
type Options struct {
	_ [0]func() // not comparable, so that fields of any type can be added

	// APIKey defaults to $ANTHROPIC_API_KEY. It never appears in an error.
	APIKey string
	// BaseURL, without "/v1", defaults to $ANTHROPIC_BASE_URL and then to
	// Anthropic's own. Any other may go without a key.
	BaseURL string
	// HTTPClient is used without its redirect policy: none is followed.
	HTTPClient *http.Client
	// MaxRetries bounds the repeats after a 408, 409, 429, 5xx or broken
	// connection. Retry-After is honoured up to two minutes, and a longer one is
	// an error at once. Zero means 4, and a negative number none.
	MaxRetries int
	// Timeout bounds one attempt. Zero means ten minutes.
	Timeout time.Duration
}

// defaultMaxTokens stands in for a zero llm.Request.MaxTokens: the API has no default.
const defaultMaxTokens = 8192

// New returns the named model, safe for concurrent use. It makes no request.
// A turn is at most 8,192 tokens unless the request says otherwise.
func New(model string, opts Options) (llm.Model, error) {
	provider := wire.Provider{Name: "anthropic", KeyVar: "ANTHROPIC_API_KEY", URLVar: "ANTHROPIC_BASE_URL", URL: "https://api.anthropic.com"}
	endpoint, err := provider.Connect(wire.Settings{
		Model: model, APIKey: opts.APIKey, BaseURL: opts.BaseURL,
		HTTPClient: opts.HTTPClient, MaxRetries: opts.MaxRetries, Timeout: opts.Timeout,
	})
	if err != nil {
		return nil, fmt.Errorf("anthropic: %w", err)
	}
	options := []option.RequestOption{
		option.WithEnvironmentProduction(),
		option.WithBaseURL(endpoint.URL),
		option.WithHTTPClient(endpoint),
		option.WithoutOpenTelemetry(),
		// The endpoint retries and keeps time. The SDK would sit out any
		// Retry-After, and without a timeout it refuses a large MaxTokens.
		option.WithMaxRetries(0),
		option.WithRequestTimeout(24 * time.Hour),
	}
	if endpoint.Key != "" {
		options = append(options, option.WithAPIKey(endpoint.Key))
	}
	// A bare service reads no profile or variable, and links only this API.
	return &adapter{name: model, endpoint: endpoint, messages: sdk.NewMessageService(options...)}, nil
}

type adapter struct {
	name     string
	endpoint *wire.Endpoint
	messages sdk.MessageService
}

func (a *adapter) Generate(ctx context.Context, req *llm.Request) (*llm.Response, error) {
	return a.endpoint.Generate(ctx, req, a.send)
}

func (a *adapter) send(ctx context.Context, req *llm.Request) (*llm.Response, error) {
	reply, err := a.messages.New(ctx, encode(a.name, req))
	switch {
	case err != nil:
		return nil, err
	case reply == nil:
		return nil, a.endpoint.NoTurn("null")
	case !reply.JSON.Content.Valid() || reply.StopReason == "" && len(reply.Content) == 0:
		return nil, a.endpoint.NoTurn(reply.RawJSON())
	}
	return decode(reply), nil
}
