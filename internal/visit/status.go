package visit

import (
	"net/http"

	"github.com/readiness/readiness/internal/system/exchangeinfo"
)

// IsGone reports whether a status says that there is nothing at an address.
func IsGone(status int) bool { return status == http.StatusNotFound || status == http.StatusGone }

// IsThrottled reports whether a status is 429, or the 430 that Shopify sends for it.
func IsThrottled(status int) bool { return exchangeinfo.IsThrottled(status) }

// IsBusy reports whether a status says only that the site cannot answer now.
func IsBusy(status int) bool {
	return IsThrottled(status) || status >= http.StatusInternalServerError
}
