// Package openai adapts the Chat Completions API to [llm.Model]. It works with
// OpenAI and with any server that speaks the same API, such as Ollama,
// llama.cpp and vLLM, which need no key.
//
// It evens out how those servers differ. The token limit is sent under the name
// that the server takes. Tool calls get ids where theirs are missing or
// repeated, and count whatever the finish reason says. Reasoning, even a leading
// <think> block, is kept out of the text. What a server attaches to a call, such as
// Gemini's thought signature, goes back with that call.
package openai

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	sdk "github.com/sashabaranov/go-openai"

	"github.com/readiness/readiness/llm"
	"github.com/readiness/readiness/llm/internal/wire"
)

// Options configure [New]. The zero value reads the environment.
type Options struct {
	_ [0]func() // not comparable, so that fields of any type can be added

	// APIKey defaults to $OPENAI_API_KEY. It never appears in an error.
	APIKey string
	// BaseURL, such as "http://localhost:11434/v1", defaults to $OPENAI_BASE_URL
	// and then to OpenAI's own. Any other may go without a key. A URL with no
	// path gets "/v1".
	BaseURL string
	// HTTPClient is used without its redirect policy: none is followed.
	HTTPClient *http.Client
	// MaxRetries bounds the repeats after a 408, 409, 429, 5xx or broken
	// connection. Retry-After is honoured up to two minutes, and a longer one is
	// an error at once. Zero means 4, and a negative number none.
	MaxRetries int
	// Timeout bounds one attempt. Zero means ten minutes.
	Timeout time.Duration
	// ReasoningEffort, such as "low", is passed on. Empty leaves the model's
	// default, except that a model which takes tools through this API only
	// without reasoning is asked for "none" in requests that have tools.
	ReasoningEffort string
}

// New returns the named model, safe for concurrent use. It makes no request.
func New(model string, opts Options) (llm.Model, error) {
	provider := wire.Provider{Name: "openai", KeyVar: "OPENAI_API_KEY", URLVar: "OPENAI_BASE_URL", URL: "https://api.openai.com/v1"}
	endpoint, err := provider.Connect(wire.Settings{
		Model: model, APIKey: opts.APIKey, BaseURL: opts.BaseURL,
		HTTPClient: opts.HTTPClient, MaxRetries: opts.MaxRetries, Timeout: opts.Timeout,
	})
	if err != nil {
		return nil, fmt.Errorf("openai: %w", err)
	}
	config := sdk.DefaultConfig(endpoint.Key)
	config.BaseURL = strings.TrimSuffix(strings.TrimRight(endpoint.URL, "/"), "/chat/completions")
	if strings.Count(config.BaseURL, "/") == len("//") {
		config.BaseURL += "/v1"
	}
	a := &adapter{name: model, effort: opts.ReasoningEffort, endpoint: endpoint, config: config}
	a.newLimit.Store(endpoint.Official)
	return a, nil
}

type adapter struct {
	name, effort string
	endpoint     *wire.Endpoint
	config       sdk.ClientConfig
	// newLimit chooses max_completion_tokens over max_tokens. Reasoning models
	// refuse the old name, and some local servers silently ignore the new one.
	newLimit atomic.Bool
	// toolsNeedNoEffort is set once the model has refused tools together with reasoning.
	toolsNeedNoEffort atomic.Bool
}

func (a *adapter) Generate(ctx context.Context, req *llm.Request) (*llm.Response, error) {
	return a.endpoint.Generate(ctx, req, a.send)
}

func (a *adapter) send(ctx context.Context, req *llm.Request) (*llm.Response, error) {
	chat := encode(req)
	chat.Model, chat.ReasoningEffort = a.name, a.effort
	x := &exchange{endpoint: a.endpoint, sent: map[string]json.RawMessage{}}
	for _, m := range req.Messages {
		maps.Copy(x.sent, stateOf(m).Extras)
	}
	config := a.config
	config.HTTPClient = x
	for {
		if len(req.Tools) > 0 && a.toolsNeedNoEffort.Load() {
			chat.ReasoningEffort = sdk.ReasoningEffortNone
		}
		oldLimit := 0
		if chat.MaxCompletionTokens = req.MaxTokens; !a.newLimit.Load() {
			oldLimit, chat.MaxCompletionTokens = req.MaxTokens, 0
		}
		chat.MaxTokens = oldLimit //nolint:staticcheck // deprecated at OpenAI, and the only name that some servers know
		reply, err := sdk.NewClientWithConfig(config).CreateChatCompletion(ctx, chat)
		switch {
		case err == nil:
			return decode(req, reply, x.received), nil
		case oldLimit > 0 && wantsNewLimit(err):
			a.newLimit.Store(true)
		case chat.ReasoningEffort == "" && len(req.Tools) > 0 && wantsNoEffort(err):
			a.toolsNeedNoEffort.Store(true)
		case a.effort == "" && errors.Is(err, sdk.ErrReasoningEffortUnsupported):
			return nil, fmt.Errorf("%s cannot call tools through the Chat Completions API: choose another model", a.name)
		default:
			return nil, err
		}
	}
}

func wantsNewLimit(err error) bool {
	return errors.Is(err, sdk.ErrReasoningModelMaxTokensDeprecated) || isRefusalWith(err, "max_completion_tokens", "support")
}

func wantsNoEffort(err error) bool {
	return errors.Is(err, sdk.ErrReasoningToolsRequireResponses) || isRefusalWith(err, "reasoning_effort", "tools")
}

// isRefusalWith reports whether err is a 400 whose reason holds both words.
func isRefusalWith(err error, parameter, word string) bool {
	refusal, ok := errors.AsType[*llm.StatusError](err)
	return ok && refusal.Status == http.StatusBadRequest &&
		strings.Contains(refusal.Message, parameter) && strings.Contains(strings.ToLower(refusal.Message), word)
}
