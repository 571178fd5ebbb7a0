package oauthmeta

import "strings"

// Pointer returns the first resource_metadata parameter in the lines of a
// WWW-Authenticate header, under any scheme, or "".
func Pointer(wwwAuthenticate []string) string {
	for _, rest := range wwwAuthenticate {
		for {
			before, after, found := strings.Cut(rest, "=")
			if !found {
				break
			}
			name := strings.TrimRight(before, " \t")
			name = name[strings.LastIndexAny(name, " \t,")+1:]
			var value string
			value, rest = cutValue(strings.TrimLeft(after, " \t"))
			if value != "" && strings.EqualFold(name, "resource_metadata") {
				return value
			}
		}
	}
	return ""
}

// cutValue cuts a quoted string or a bare value from the start of s.
func cutValue(s string) (value, rest string) {
	if !strings.HasPrefix(s, `"`) {
		if end := strings.IndexAny(s, ", \t"); end >= 0 {
			return s[:end], s[end:]
		}
		return s, ""
	}
	var b strings.Builder
	for i := 1; i < len(s); i++ {
		if s[i] == '"' {
			return b.String(), s[i+1:]
		}
		if s[i] == '\\' && i+1 < len(s) {
			i++
		}
		b.WriteByte(s[i])
	}
	return b.String(), ""
}
