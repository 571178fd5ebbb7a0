// Package linkheader reads the HTTP Link header of RFC 8288.
package linkheader

import (
	"strings"

	"github.com/readiness/readiness/internal/weburl"
)

// A Link is one link from a response to another resource.
type Link struct {
	URL      string // Ref resolved against the response's URL; empty if Ref is no URL
	Ref      string // as written between the angle brackets
	Rel      string // relation types, in lower case, parted by white space
	Type     string // media type, in lower case, without parameters
	HrefLang string
}

// Has reports whether rel, in any case, is one of the link's relation types.
func (l Link) Has(rel string) bool {
	for word := range strings.FieldsSeq(l.Rel) {
		if strings.EqualFold(word, rel) {
			return true
		}
	}
	return false
}

// Parse returns the links in the Link header lines of the response from base,
// in order. It skips what is not a link, and drops a link whose anchor makes it
// speak of another resource. Of a repeated parameter the first counts.
func Parse(lines []string, base string) []Link {
	if len(lines) == 0 {
		return nil
	}
	from := weburl.NewBase(base)
	var links []Link
	room := weburl.MostRefs(2 * len(base)) // a link and its anchor
	for _, line := range lines {
		for s := (scanner{line}); s.rest != "" && room > 0; {
			link, anchor, ok := s.link()
			if !ok {
				continue
			}
			if room--; anchor != "" && !isSelf(from, anchor) {
				continue
			}
			link.URL, _ = from.Text(link.Ref)
			links = append(links, link)
		}
	}
	return links
}

func isSelf(base weburl.Base, anchor string) bool {
	named, err := base.Target(anchor)
	self, selfErr := base.Target("")
	_, fragment, _ := strings.Cut(anchor, "#")
	return err == nil && selfErr == nil && fragment == "" && named.String() == self.String()
}

const blanks = " \t\r\n"

type scanner struct{ rest string }

// link reads up to and including the comma that ends one link.
func (s *scanner) link() (link Link, anchor string, ok bool) {
	if s.take('<') {
		link.Ref = strings.Trim(s.until(">"), blanks)
		ok = s.take('>')
	}
	names := [...]string{"rel", "type", "hreflang", "anchor"}
	var values [len(names)]string
	var seen [len(names)]bool
	for s.rest != "" && !s.take(',') {
		name, value := s.parameter()
		for i := range names {
			if !seen[i] && strings.EqualFold(name, names[i]) {
				values[i], seen[i] = value, true
			}
		}
	}
	mediaType, _, _ := strings.Cut(values[1], ";")
	link.Rel = strings.ToLower(values[0])
	link.Type = strings.ToLower(strings.Trim(mediaType, blanks))
	link.HrefLang = values[2]
	return link, values[3], ok
}

func (s *scanner) parameter() (name, value string) {
	s.take(';')
	name = strings.Trim(s.until("=;,"), blanks)
	if !s.take('=') {
		return name, ""
	}
	if s.take('"') {
		return name, strings.Trim(s.quoted(), blanks)
	}
	// Single quotes are no quotes in HTTP, but templates write them.
	return name, strings.Trim(s.until(";,"), blanks+"'")
}

// quoted reads the rest of a quoted string, and undoes its escapes.
func (s *scanner) quoted() string {
	value := s.until(`"\`)
	if strings.HasPrefix(s.rest, `\`) {
		unescaped := []byte(value)
		for len(s.rest) > 1 && s.rest[0] == '\\' {
			unescaped, s.rest = append(unescaped, s.rest[1]), s.rest[2:]
			unescaped = append(unescaped, s.until(`"\`)...)
		}
		value = string(unescaped)
	}
	s.take('"')
	return value
}

// take skips white space, and then c if it comes next.
func (s *scanner) take(c byte) bool {
	s.rest = strings.TrimLeft(s.rest, blanks)
	if s.rest == "" || s.rest[0] != c {
		return false
	}
	s.rest = s.rest[1:]
	return true
}

// until reads up to the first of stops, or to the end.
func (s *scanner) until(stops string) (text string) {
	end := strings.IndexAny(s.rest, stops)
	if end < 0 {
		end = len(s.rest)
	}
	text, s.rest = s.rest[:end], s.rest[end:]
	return text
}
