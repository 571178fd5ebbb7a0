// Package weburl is the one way to bound, resolve and compare a URL that a site wrote.
package weburl

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// MaxBytes limits a URL, where an escape in its path counts as one byte. It is
// the least that HTTP asks servers to accept.
const MaxBytes = 8000

// MaxWritten is the length past which no text can be a URL within MaxBytes.
const MaxWritten = len("%00") * MaxBytes

// MostRefs returns how many references of one document may be resolved against a base
// of that many bytes. Each costs a copy of the base, and a site chooses both numbers.
func MostRefs(baseBytes int) int { return 16 << 20 / max(baseBytes, 64) }

// These errors say what is wrong with a URL, and never quote it.
var (
	ErrTooLong  = fmt.Errorf("longer than the limit of %d bytes", MaxBytes)
	ErrInvalid  = errors.New("not a valid URL")
	ErrRelative = errors.New("not an absolute URL")
	ErrScheme   = errors.New("not an http or https URL")
	ErrUserinfo = errors.New("a URL with a user name or password")
)

// A Base is the address of a document, against which its references are
// resolved. It is safe for concurrent use. The zero Base leaves them relative.
type Base struct {
	// root is url without its path, so that a long path costs only the references that use it.
	url, root *url.URL
}

// NewBase returns the Base at address, which is zero unless address is an absolute URL.
func NewBase(address string) Base {
	u, _ := Parse(address)
	return BaseAt(u)
}

// BaseAt is NewBase for a parsed address, which may be nil and must not change afterwards.
func BaseAt(u *url.URL) Base {
	if u == nil || u.Scheme == "" || u.Opaque != "" {
		return Base{}
	}
	return Base{url: u, root: &url.URL{Scheme: u.Scheme, User: u.User, Host: u.Host}}
}

// Resolve returns the URL that ref stands for, whatever its scheme. Like a
// browser, it passes over surrounding spaces, tabs and line breaks, and accepts
// backslashes, stray percent signs and too many or too few slashes after the
// scheme. The error is ErrTooLong or ErrInvalid. The caller owns the result.
func (b Base) Resolve(ref string) (*url.URL, error) {
	if len(ref) > MaxWritten {
		return nil, ErrTooLong
	}
	if rest, ok := strings.CutPrefix(ref, "https://"); ok && isPlainHostAndPath(rest) {
		host, _, _ := strings.Cut(rest, "/")
		return &url.URL{Scheme: "https", Host: host, Path: rest[len(host):]}, nil
	}
	var baseScheme string
	if b.url != nil {
		baseScheme = b.url.Scheme
	}
	repaired, needsHost := repair(ref, baseScheme)
	u, err := url.Parse(repaired)
	if err != nil || needsHost && u.Host == "" {
		return nil, ErrInvalid
	}
	u.Host = strings.ToLower(u.Host)
	if u = b.join(u); size(u) > MaxBytes {
		return nil, ErrTooLong
	}
	return u, nil
}

func (b Base) join(ref *url.URL) *url.URL {
	var u *url.URL
	switch {
	case ref.Scheme != "":
		return ref.ResolveReference(ref) // removes dot segments
	case b.url == nil:
		return ref
	case ref.Host != "" || strings.HasPrefix(ref.Path, "/"):
		u = b.root.ResolveReference(ref)
	default:
		u = b.url.ResolveReference(ref)
	}
	u.Fragment, u.RawFragment = ref.Fragment, ref.RawFragment
	return u
}

func size(u *url.URL) int {
	return len(u.Opaque) + len(u.Host) + len(u.Path) + len(u.RawQuery)
}

// Text is Resolve for a caller that wants the URL as text. Most references need no parsing for that.
func (b Base) Text(ref string) (string, error) {
	if rest, ok := strings.CutPrefix(ref, "https://"); ok && isPlainHostAndPath(rest) {
		return ref, nil
	}
	u, err := b.Resolve(ref)
	if err != nil {
		return "", err
	}
	return u.String(), nil
}

// Target returns the URL to request for ref: Resolve, then Normalize.
func (b Base) Target(ref string) (*url.URL, error) {
	u, err := b.Resolve(ref)
	if err == nil {
		err = Normalize(u)
	}
	if err != nil {
		return nil, err
	}
	return u, nil
}

// Parse is Resolve without a base.
func Parse(ref string) (*url.URL, error) {
	return Base{}.Resolve(ref)
}

// ParseFull is Parse for a place where only a whole URL, from "http://" or
// "https://" on, will do. It returns nil for anything else.
func ParseFull(text string) *url.URL {
	if _, rest := cutScheme(text); !strings.HasPrefix(rest, "//") {
		return nil
	}
	u, err := Parse(text)
	if err != nil || !IsWeb(u) {
		return nil
	}
	return u
}

// ParseStrict forgives nothing, for formats that demand an absolute http or
// https URL. It returns nil if text is not one, or is too long.
func ParseStrict(text string) *url.URL {
	if len(text) > MaxWritten {
		return nil
	}
	u, err := url.Parse(text)
	if err != nil || !IsWeb(u) || size(u) > MaxBytes {
		return nil
	}
	return u
}

// Normalize changes u to the one spelling that all URLs for the same request
// share, or says why it is never requested. The fragment is dropped.
func Normalize(u *url.URL) error {
	switch {
	case u.Scheme != "" && !isWebScheme(u.Scheme):
		return ErrScheme
	case !IsWeb(u):
		return ErrRelative
	case u.User != nil:
		return ErrUserinfo
	case size(u) > MaxBytes:
		return ErrTooLong
	}
	if port := u.Port(); strings.HasPrefix(port, "0") {
		u.Host = strings.TrimSuffix(u.Host, port) + cmp.Or(strings.TrimLeft(port, "0"), "0")
	}
	u.Host = Authority(u)
	u.Path = cmp.Or(u.Path, "/")
	u.RawQuery = escape(u.RawQuery, controls|nonASCII)
	u.Fragment, u.RawFragment = "", ""
	return nil
}

// Path returns the decoded path of ref without resolving it, which is cheaper.
// It is "" if ref is too long or has a scheme other than http and https.
func Path(ref string) string {
	if len(ref) > MaxWritten {
		return ""
	}
	scheme, path := cutScheme(tidy(ref))
	if scheme != "" && !isWebScheme(scheme) {
		return ""
	}
	path = strings.ReplaceAll(path[:pathEnd(path)], `\`, "/")
	if strings.HasPrefix(path, "//") {
		path = strings.TrimLeft(path, "/")
		slash := strings.IndexByte(path, '/')
		if slash < 0 {
			return ""
		}
		path = path[slash:]
	}
	if !strings.Contains(path, "%") {
		return path
	}
	decoded, _ := url.PathUnescape(escape(path, strayPercents)) // only a stray % could fail
	return strings.ToValidUTF8(decoded, "\uFFFD")
}

// IsOverlong reports whether ref would be a web address, but for its length. Data in a URL is not one.
func IsOverlong(ref string) bool {
	if len(ref) <= MaxBytes {
		return false
	}
	if scheme, _ := cutScheme(tidy(ref[:MaxBytes])); scheme != "" && !isWebScheme(scheme) {
		return false
	}
	_, err := Parse(ref)
	return errors.Is(err, ErrTooLong)
}
