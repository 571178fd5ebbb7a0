package indexai

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/readiness/readiness/internal/format/jsonview"
	"github.com/readiness/readiness/internal/weburl"
)

// A shape is a type and form that a field must have.
type shape struct {
	expected string
	fits     func(jsonview.Value) bool
}

const (
	decimal   = "0123456789"
	lowercase = "abcdefghijklmnopqrstuvwxyz"
	uppercase = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

var (
	anObject = kinds("an object", jsonview.Object)
	anArray  = kinds("an array", jsonview.Array)
	aString  = kinds("a string", jsonview.String)
	aBool    = kinds("true or false", jsonview.Bool)
	anID     = kinds("a node's id or null", jsonview.String, jsonview.Null)

	aText    = shape{"a string that is not empty", func(v jsonview.Value) bool { return v.Kind() == jsonview.String && v.Raw() != `""` }}
	aTime    = form("an RFC 3339 date-time such as 2026-10-01T09:30:00Z", func(s string) bool { _, ok := parseTime(s); return ok })
	aVersion = form("a version such as 1.0 or 1.0-rc2", isVersion)
	aLang    = form("a two-letter language code in lower case", func(s string) bool { return len(s) == 2 && madeOf(s, lowercase) })
	aSlug    = form("lower-case letters, digits and hyphens", isSlug)
	aHash    = form("64 hexadecimal digits in lower case", func(s string) bool { return len(s) == 64 && madeOf(s, decimal+"abcdef") })
	anOrigin = form("an origin such as https://cdn.example, without a path or a final slash", func(s string) bool { return bareOrigin(s) != "" })

	aCount    = integer(0)
	aPositive = integer(1)
	aRate     = shape{"a number of at least 0", func(v jsonview.Value) bool { f, ok := v.Float(); return ok && f >= 0 }}
	anOffset  = shape{"an integer or null", func(v jsonview.Value) bool { _, ok := v.Int(); return ok || v.Kind() == jsonview.Null }}

	aFrequency  = oneOf("continuous", "daily", "weekly", "monthly", "static")
	aMode       = oneOf("exact", "max")
	aMethod     = oneOf("manual", "truncate", "llm")
	aKnownRole  = oneOf("official-platform", "official-docs", "aggregator", "news", "blog", "community", "ecommerce", "government", "research")
	aKnownType  = oneOf("collection", "page", "article", "product", "category", "dataset")
	aKnownAuth  = oneOf("none", "api-key", "bearer")
	aPermission = shape{`true, false or "requires_permission"`, func(v jsonview.Value) bool {
		return v.Kind() == jsonview.Bool || v.Text() == string(OnRequest)
	}}
	aRole = shape{aKnownRole.expected + `, or a lower-case name that starts with "x-"`, func(v jsonview.Value) bool {
		own, isOwn := strings.CutPrefix(v.Text(), "x-")
		return aKnownRole.fits(v) || isOwn && isSlug(own)
	}}
	anInstruction = shape{"a string of at most 500 code points", func(v jsonview.Value) bool {
		return v.Kind() == jsonview.String && utf8.RuneCountInString(v.Text()) <= 500
	}}
)

func kinds(expected string, allowed ...jsonview.Kind) shape {
	return shape{expected, func(v jsonview.Value) bool { return slices.Contains(allowed, v.Kind()) }}
}

// form is the shape of a string that fits. None is as long as a whole manifest.
func form(expected string, fits func(string) bool) shape {
	return shape{expected, func(v jsonview.Value) bool { return len(v.Raw()) <= maxManifestBytes && fits(v.Text()) }}
}

func oneOf(names ...string) shape {
	return form("one of "+strings.Join(names, ", "), func(s string) bool { return slices.Contains(names, s) })
}

func integer(least int64) shape {
	return shape{"an integer of at least " + strconv.FormatInt(least, 10), func(v jsonview.Value) bool {
		n, ok := v.Int()
		return ok && n >= least
	}}
}

// madeOf reports whether s is one or more of chars.
func madeOf(s, chars string) bool { return s != "" && strings.TrimLeft(s, chars) == "" }

func isSlug(s string) bool { return madeOf(s, lowercase+decimal+"-") }

func isVersion(s string) bool {
	numbers, label, labelled := strings.Cut(s, "-")
	parts := strings.SplitN(numbers, ".", 3)
	return len(parts) >= 2 && !slices.ContainsFunc(parts, func(part string) bool { return !madeOf(part, decimal) }) &&
		(!labelled || madeOf(label, decimal+lowercase+uppercase+".-"))
}

// parseTime reads RFC 3339 exactly. time.Parse alone takes a comma, a one-digit
// hour and an offset of 24 hours, and refuses lower case and leap seconds.
func parseTime(s string) (time.Time, bool) {
	const second = len("2006-01-02T15:04:")
	if len(s) < len("2006-01-02T15:04:05Z") || s[second-1] != ':' || s[second-4] != ':' || strings.Contains(s, ",") {
		return time.Time{}, false
	}
	if s = strings.ToUpper(s); s[len(s)-1] != 'Z' && (s[len(s)-5:len(s)-3] > "23" || s[len(s)-2:] > "59") {
		return time.Time{}, false
	}
	leap := s[second:second+2] == "60"
	if leap {
		s = s[:second] + "59" + s[second+2:]
	}
	t, err := time.Parse(time.RFC3339, s)
	return t, err == nil && (!leap || t.UTC().Hour() == 23 && t.UTC().Minute() == 59)
}

// bareOrigin returns s normalised if it is http(s)://host[:port], and otherwise "".
func bareOrigin(s string) string {
	u := weburl.ParseStrict(s)
	isBareOrigin := u != nil && s == u.Scheme+"://"+u.Host
	if !isBareOrigin || strings.HasSuffix(s, ":") || strings.Contains(s, "*") {
		return ""
	}
	return weburl.Origin(u)
}

// A fieldCheck judges the fields of one document under one rule.
type fieldCheck struct {
	*findingLog
	rule rule
	url  string
	node string
}

func (c *fieldCheck) at(v jsonview.Value) place { return place{url: c.url, value: v, node: c.node} }

// need judges a required field, and reports whether it fits.
func (c *fieldCheck) need(v jsonview.Value, s shape) bool {
	fits := s.fits(v)
	if !c.holds(c.rule, fits) {
		c.add(c.rule, c.at(v), "", s.expected)
	}
	return fits
}

// may judges an optional field, and reports whether it is there and fits.
func (c *fieldCheck) may(v jsonview.Value, s shape) bool { return v.Exists() && c.need(v, s) }

// mayList judges an optional array.
func (c *fieldCheck) mayList(v jsonview.Value, s shape) {
	if c.may(v, anArray) {
		for element := range v.Elements() {
			c.need(element, s)
		}
	}
}

// advise judges a value under another rule.
func (c *fieldCheck) advise(r rule, ok bool, v jsonview.Value, expected string) bool {
	if !c.holds(r, ok) {
		c.add(r, c.at(v), "", expected)
	}
	return ok
}
