package wire

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/readiness/readiness/internal/weburl"
)

// A Provider names an API's defaults.
type Provider struct {
	Name           string // starts each error
	KeyVar, URLVar string // environment variables
	URL            string // the provider's own endpoint, which always needs a key
}

// Settings are the options that the adapters have in common.
type Settings struct {
	Model, APIKey, BaseURL string
	HTTPClient             *http.Client
	MaxRetries             int
	Timeout                time.Duration
}

// An Endpoint is where and how requests are sent. It is safe for concurrent use.
type Endpoint struct {
	URL, Key string
	Official bool // the provider's own host

	adapter, model string
	keyVar         string
	client         http.Client
	retries        int
	timeout        time.Duration
}

// Connect fills in the defaults and checks them. It makes no request.
func (p Provider) Connect(s Settings) (*Endpoint, error) {
	e := &Endpoint{
		URL:     cmp.Or(strings.TrimSpace(s.BaseURL), strings.TrimSpace(os.Getenv(p.URLVar)), p.URL),
		Key:     cmp.Or(strings.TrimSpace(s.APIKey), strings.TrimSpace(os.Getenv(p.KeyVar))),
		adapter: p.Name,
		model:   s.Model,
		keyVar:  p.KeyVar,
		retries: max(0, cmp.Or(s.MaxRetries, 4)),
		timeout: cmp.Or(s.Timeout, 10*time.Minute),
	}
	// The URL is not quoted: it may hold a password, or be a misplaced key.
	u, err := url.Parse(e.URL)
	if err != nil || !weburl.IsWeb(u) || u.RawQuery != "" || u.User != nil {
		return nil, fmt.Errorf("the base URL (%s or Options.BaseURL) must be an http or https URL without a query or password, such as %s", p.URLVar, p.URL)
	}
	own, err := url.Parse(p.URL)
	e.Official = err == nil && weburl.Same(u, own)
	switch {
	case Blank(s.Model):
		return nil, errors.New("no model is named")
	case s.Timeout < 0:
		return nil, errors.New("the timeout is negative")
	case e.Key == "" && e.Official:
		return nil, fmt.Errorf("no API key: set %s, or set %s to a server that needs none", p.KeyVar, p.URLVar)
	case strings.ContainsFunc(e.Key, func(r rune) bool { return r < ' ' || r > '~' }):
		return nil, fmt.Errorf("the API key (%s or Options.APIKey) holds a character that cannot be sent in a header", p.KeyVar)
	}
	if s.HTTPClient != nil {
		e.client = *s.HTTPClient
	}
	// A redirect would carry a key header, and the prompt, to another host.
	e.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return e, nil
}
