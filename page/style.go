package page

import (
	"strconv"
	"strings"

	"github.com/readiness/readiness/internal/format/htmlscan"
)

// An inlineStyle holds the properties that bear on whether an element shows.
type inlineStyle struct {
	display, visibility, opacity, decoration property
	position, overflow, clip, transform      property
	height, width                            property
	// offset and margin report a shift far enough to leave any screen.
	offset, margin bool
}

// A property is the value that a style has given it so far.
type property struct {
	value     string
	important bool
}

func (p *property) set(value string) {
	value, _, important := strings.Cut(value, "!")
	if value = strings.TrimSpace(value); value != "" && (important || !p.important) {
		*p = property{htmlscan.Lower(value), important}
	}
}

func (s *inlineStyle) read(style string) {
	const mostDeclarations, longestDeclaration = 1000, 512
	for n := 0; style != "" && n < mostDeclarations; n++ {
		declaration, rest, _ := strings.Cut(style, ";")
		if len(declaration) > longestDeclaration { // an embedded image
			style = rest
			continue
		}
		if comment := strings.Index(declaration, "/*"); comment >= 0 {
			declaration = declaration[:comment]
			_, rest, _ = strings.Cut(style[comment+len("/*"):], "*/")
		}
		style = rest
		name, value, _ := strings.Cut(declaration, ":")
		s.declare(htmlscan.Lower(strings.TrimSpace(name)), value)
	}
}

func (s *inlineStyle) declare(name, value string) {
	switch name {
	case "display":
		s.display.set(value)
	case "visibility":
		s.visibility.set(value)
	case "opacity":
		s.opacity.set(value)
	case "text-decoration", "text-decoration-line":
		s.decoration.set(value)
	case "position":
		s.position.set(value)
	case "overflow":
		s.overflow.set(value)
	case "clip", "clip-path":
		s.clip.set(value)
	case "transform":
		s.transform.set(value)
	case "height", "max-height":
		s.height.set(value)
	case "width", "max-width":
		s.width.set(value)
	case "left", "right", "top", "inset-inline-start":
		s.offset = s.offset || isFarOff(value)
	case "margin-left", "margin-top":
		s.margin = s.margin || isFarOff(value)
	}
}

func (s *inlineStyle) flags() (f flags) {
	if s.display.value == "none" || s.visibility.value == "hidden" {
		f |= hidden
	}
	if strings.Contains(s.decoration.value, "line-through") {
		f |= struck
	}
	offScreen := s.margin || s.offset && s.position.value != "" && s.position.value != "static"
	squashed := s.overflow.value == "hidden" && (isSliver(s.height.value) || isSliver(s.width.value))
	shrunk := isZero(s.height.value) && isZero(s.width.value) || s.transform.value == "scale(0)"
	if offScreen || squashed || shrunk || clipsAll(s.clip.value) {
		f |= outOfReach
	}
	return f
}

// length splits a CSS length into its number and its unit.
func length(value string) (number float64, unit string, ok bool) {
	unit = strings.TrimLeft(value, "+-.0123456789")
	if len(unit) == len(value) {
		return 0, "", false
	}
	number, err := strconv.ParseFloat(value[:len(value)-len(unit)], 64)
	return number, unit, err == nil
}

func isZero(value string) bool {
	number, _, ok := length(value)
	return ok && number == 0
}

func isSliver(value string) bool { return value == "1px" || isZero(value) }

func isFarOff(value string) bool {
	if value = strings.TrimSpace(value); !strings.HasPrefix(value, "-") {
		return false
	}
	number, unit, _ := length(value)
	if strings.HasPrefix(htmlscan.Lower(unit), "px") {
		return number <= -900
	}
	return number <= -100 // in em, vw or per cent
}

// clipsAll reports whether a clip or clip-path leaves nothing to see.
func clipsAll(value string) bool {
	if edges, ok := strings.CutPrefix(value, "rect("); ok {
		for edge := range strings.FieldsFuncSeq(edges, func(r rune) bool { return r == ' ' || r == ',' || r == ')' }) {
			if !isSliver(edge) {
				return false
			}
		}
		return true
	}
	return value == "inset(50%)" || value == "inset(100%)" || value == "circle(0)"
}
