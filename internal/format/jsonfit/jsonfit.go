// Package jsonfit weighs values as JSON without writing them, and cuts them down.
// It walks every exported field, so one that is added later is bounded too.
package jsonfit

import (
	"encoding/base64"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/readiness/readiness/internal/text/safetext"
)

// Size returns a bound on the bytes of value as indented JSON, whichever characters are
// escaped. It stops counting soon after most. Maps and interfaces are not looked into.
func Size[T any](value T, most int) int {
	s := scale{most: most}
	s.weigh(reflect.ValueOf(value), len("\n  "))
	return s.bytes
}

// SurelyFits reports whether value is within most bytes even if every character is
// escaped. It is far quicker than Size, and assumes keys and indents of usual length.
func SurelyFits[T any](value T, most int) bool { return roomLeft(reflect.ValueOf(value), most) >= 0 }

func roomLeft(v reflect.Value, room int) int {
	const line = 80
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			return roomLeft(v.Elem(), room)
		}
	case reflect.String:
		room -= len(`\u0000`) * v.Len()
	case reflect.Slice:
		if v.Len() > 0 && isBytes(v) {
			return room - line - 2*v.Len()
		}
		for i := 0; i < v.Len() && room >= 0; i++ {
			room = roomLeft(v.Index(i), room)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanInterface() {
				room = roomLeft(field, room)
			}
		}
	}
	return room - line
}

type scale struct{ bytes, most int }

func (s *scale) weigh(v reflect.Value, indent int) {
	const scalar = len(`"2006-01-02T15:04:05Z"`) // no number is longer
	switch kind := v.Kind(); {
	case kind == reflect.Pointer && !v.IsNil():
		s.weigh(v.Elem(), indent)
	case kind == reflect.String:
		s.bytes += quotedSize(v.String())
	case isBytes(v):
		s.bytes += base64.StdEncoding.EncodedLen(v.Len()) + len("null")
	case kind == reflect.Slice:
		s.bytes += indent + len("[]")
		for i := 0; i < v.Len() && s.bytes <= s.most; i++ {
			s.bytes += indent + len("  ,")
			s.weigh(v.Index(i), indent+2)
		}
	case kind == reflect.Struct:
		s.bytes += indent + scalar
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.IsExported() {
				s.bytes += indent + len(`  "": ,`) + len(keyOf(field))
				s.weigh(v.Field(i), indent+2)
			}
		}
	default:
		s.bytes += scalar
	}
}

func isBytes(v reflect.Value) bool {
	return v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8
}

func keyOf(field reflect.StructField) string {
	if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" {
		return key
	}
	return field.Name
}

func quotedSize(text string) int {
	size := len(text) + len(`""`)
	for _, r := range text {
		switch {
		case r == '"', r == '\\', r == '\n':
			size++
		case r == '<', r == '>', r == '&', r == unicode.ReplacementChar, !unicode.IsPrint(r):
			size += len(`\u0000`) - 1
		}
	}
	return size
}

// Limits say how far to cut.
type Limits struct {
	// Entries is the most that a list keeps, and Characters the most that a string does.
	Entries, Characters int
	// Whole has the keys of the lists that keep all their entries.
	Whole []string
}

// Cut returns a copy of value within the limits. The value is not changed, so it may
// share memory with others. If it is itself a list, all its entries stay.
func Cut[T any](value T, l Limits) T {
	l.cut(reflect.ValueOf(&value).Elem(), true)
	return value
}

func (l Limits) cut(v reflect.Value, whole bool) {
	switch kind := v.Kind(); {
	case kind == reflect.Pointer && !v.IsNil():
		own := reflect.New(v.Type().Elem())
		own.Elem().Set(v.Elem())
		l.cut(own.Elem(), whole)
		v.Set(own)
	case kind == reflect.String:
		v.SetString(safetext.Clip(v.String(), l.Characters))
	case kind == reflect.Slice && v.Len() > 0 && !isBytes(v):
		n := v.Len()
		if !whole {
			n = min(n, l.Entries)
		}
		own := reflect.MakeSlice(v.Type(), n, n)
		for i := range reflect.Copy(own, v) {
			l.cut(own.Index(i), false)
		}
		v.Set(own)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.IsExported() {
				l.cut(v.Field(i), slices.Contains(l.Whole, keyOf(field)))
			}
		}
	}
}
