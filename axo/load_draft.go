package axo

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/readiness/readiness/internal/format/jsondoc"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/text/textfile"
)

// LoadDraft reads a [Draft] that was written as [JSON], and maybe edited. A key that
// is misspelt or given twice is an error, which names the line.
func LoadDraft(name string) (*Draft, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	d, err := decodeDraft(textfile.Decode(string(data)))
	if err != nil {
		return nil, fmt.Errorf("%s: %s", name, safetext.Terminal(err.Error()))
	}
	return d, nil
}

func decodeDraft(text string) (*Draft, error) {
	if !utf8.ValidString(text) {
		return nil, errors.New("it is not UTF-8; save the file as UTF-8")
	}
	root, err := jsondoc.Parse("", text)
	if err != nil {
		return nil, err
	}
	switch version := root.Get("schema_version"); {
	case !version.Exists() || !root.Get("plan").Exists() || root.Get("runs").Exists():
		return nil, errors.New("it is not the JSON plan of an evaluation")
	case version.Kind() == jsondoc.Number && version.Raw() != fmt.Sprint(schemaVersion):
		return nil, fmt.Errorf("it has schema version %s, which needs another release", safetext.Excerpt(version.Raw(), 20))
	}
	if err := checkKeys(root, reflect.TypeFor[Draft]()); err != nil {
		return nil, err
	}
	d := new(Draft)
	err = json.Unmarshal([]byte(text), d)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		wanted := map[reflect.Kind]string{reflect.Slice: "a list in [ ]", reflect.String: "text in quotes", reflect.Int: "a whole number", reflect.Bool: "true or false", reflect.Struct: "an object in { }"}
		return nil, fmt.Errorf("line %d: %s must be %s", 1+textfile.LineBreaks(text[:wrong.Offset]), wrong.Field, wanted[wrong.Type.Kind()])
	} else if err != nil {
		return nil, err
	}
	sanitize(d, strings.Clone)
	return d, nil
}

// checkKeys finds the first key whose value decoding into that type would lose.
func checkKeys(v jsondoc.Value, t reflect.Type) error {
	if t.Kind() == reflect.Slice {
		for item := range v.Items() {
			if err := checkKeys(item, t.Elem()); err != nil {
				return err
			}
		}
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	var keys []string
	types := map[string]reflect.Type{}
	for field := range t.Fields() {
		keys, types[field.Tag.Get("json")] = append(keys, field.Tag.Get("json")), field.Type
	}
	for key, value := range v.Members() {
		inner := types[strings.ToLower(key)]
		if inner == nil {
			return fmt.Errorf("line %d: the key %s is given twice, or is not one of %s", value.Line(), safetext.Quote(key), strings.Join(keys, ", "))
		}
		delete(types, strings.ToLower(key))
		if err := checkKeys(value, inner); err != nil {
			return err
		}
	}
	return nil
}
