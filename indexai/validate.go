package indexai

import (
	"context"
	"errors"
)

// Validate checks the site at url.
func Validate(ctx context.Context, url string, opts Options) (*Report, error) {
	return ValidateSite(ctx, Site{}, opts)
}

// ValidateSite is Validate within a visit that is already under way.
func ValidateSite(_ context.Context, _ Site, opts Options) (*Report, error) {
	if _, err := newSettings(opts); err != nil {
		return nil, err
	}
	return nil, errors.ErrUnsupported
}

func quote(s string) string { return s }
