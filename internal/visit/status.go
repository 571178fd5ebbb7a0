package visit

import "net/http"

// IsGone reports whether a status says that there is nothing at an address.
func IsGone(status int) bool { return status == http.StatusNotFound || status == http.StatusGone }

// IsBusy reports whether a status says only that the site cannot answer now.
func IsBusy(status int) bool {
	return status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
}
