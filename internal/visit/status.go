package visit

import (
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/readiness/readiness/internal/system/exchangeinfo"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/prose"
)

// IsGone reports whether a status says that there is nothing at an address.
func IsGone(status int) bool { return status == http.StatusNotFound || status == http.StatusGone }

// IsThrottled reports whether a status is 429, or the 430 that Shopify sends for it.
func IsThrottled(status int) bool { return exchangeinfo.IsThrottled(status) }

// IsBusy reports whether a status says only that the site cannot answer now.
func IsBusy(status int) bool {
	return IsThrottled(status) || status >= http.StatusInternalServerError
}

// isOutage reports whether a request failed for a reason that may pass.
func isOutage(err error) bool {
	return errors.Is(err, fetch.ErrTimeout) || errors.Is(err, fetch.ErrFailed)
}

// OutOfTime reports whether err is the end of the session's time, after which
// every request fails.
func OutOfTime(err error) bool {
	failure, ok := errors.AsType[*fetch.Error](err)
	return ok && failure.Failure == fetch.ErrTimeout && strings.HasSuffix(failure.Detail, prose.WholeAudit)
}

// Detail words a request's error without the URL that was asked for.
func Detail(err error) string {
	failure, ok := errors.AsType[*fetch.Error](err)
	switch {
	case !ok:
		return err.Error()
	case len(failure.Via) > 0 && failure.Failure != fetch.ErrRedirects:
		return "redirects to " + failure.Error()
	}
	return failure.Detail
}

// Answered words a status.
func Answered(status int) string { return "answered " + strconv.Itoa(status) }

// IsFromFolder reports whether a reply is a file of a build folder, whose headers are
// still for its host to choose.
func IsFromFolder(reply fetch.Reply) bool { return reply.Header.Get(exchangeinfo.PageListHeader) != "" }
