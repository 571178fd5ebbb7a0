package openapi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/readiness/readiness/internal/text/safetext"
)

const (
	mainFile    = "\x00"
	maxFiles    = 50
	maxRefChain = 16
	maxProblems = 20
	maxRefURL   = 500
	// maxWork bounds the bytes decoded and the schemas visited for one document.
	maxWork = 48 << 20
)

// A reader follows references on demand. The library's loader is not used: it
// cannot be cancelled, reads local files, and gives up at one broken reference.
type reader struct {
	ctx      context.Context
	base     *url.URL
	get      Get
	files    map[string]any
	decoded  map[string]any
	work     int
	problems []string
}

func (r *reader) problem(format string, args ...any) {
	text := safetext.Excerpt(strings.ReplaceAll(fmt.Sprintf(format, args...), mainFile, ""), 240)
	if len(r.problems) < maxProblems && !slices.Contains(r.problems, text) {
		r.problems = append(r.problems, text)
	}
}

// follow returns what a value stands for: itself, or the end of its references.
func (r *reader) follow(value any) any {
	first, _ := asObject(value)["$ref"].(string)
	for range maxRefChain {
		ref, ok := asObject(value)["$ref"].(string)
		if !ok {
			return value
		}
		r.work += len(ref)
		if value = r.lookUp(ref); value == nil {
			r.problem("the reference %s leads nowhere", safetext.Clip(ref, 160))
			return nil
		}
	}
	r.problem("the reference %s goes round in a circle", safetext.Clip(first, 160))
	return nil
}

func (r *reader) lookUp(ref string) any {
	file, pointer, _ := strings.Cut(strings.TrimPrefix(ref, mainFile), "#")
	value := r.file(file)
	if unescaped, err := url.PathUnescape(pointer); err == nil {
		pointer = unescaped
	}
	if pointer == "" || pointer == "/" {
		return value
	}
	for part := range strings.SplitSeq(strings.TrimPrefix(pointer, "/"), "/") {
		if i, err := strconv.Atoi(part); err == nil && i >= 0 && i < len(asList(value)) {
			value = asList(value)[i]
			continue
		}
		value = asObject(value)[strings.ReplaceAll(strings.ReplaceAll(part, "~1", "/"), "~0", "~")]
	}
	return value
}

func (r *reader) file(name string) any {
	u, err := r.base.Parse(name)
	if err != nil || name != "" && len(u.String()) > maxRefURL {
		return nil
	}
	address := u.String()
	if tree, known := r.files[address]; known {
		return tree
	}
	if len(r.files) > maxFiles || r.work > maxWork {
		r.problem("it refers to more files than are read")
		return nil
	}
	r.files[address] = nil
	body, err := r.get(r.ctx, address)
	r.work += len(body) + strings.Count(body, "$ref")*len(address)
	var tree any
	if err == nil && r.work <= maxWork {
		tree, err = decodeTree(r.ctx, body, u)
	}
	if err != nil {
		r.problem("%s was not read: %v", safetext.Clip(address, 120), err)
		return nil
	}
	r.files[address] = tree
	return tree
}

// decode reads a value as one of the library's types.
func decode[T any](r *reader, value any, where string) *T {
	if value == nil || r.work > maxWork {
		return nil
	}
	data, err := json.Marshal(value)
	// The library reads a nested schema again at each level.
	r.work += len(data) * (1 + depthOf(value)/8)
	if r.work > maxWork {
		return nil
	}
	typed := new(T)
	if err == nil {
		err = json.Unmarshal(data, typed)
	}
	if err != nil {
		r.problem("%s is malformed: %v", safetext.Clip(where, 100), err)
		return nil
	}
	return typed
}

func depthOf(value any) int {
	deepest := 0
	for _, item := range asList(value) {
		deepest = max(deepest, depthOf(item))
	}
	for _, item := range asObject(value) {
		deepest = max(deepest, depthOf(item))
	}
	return deepest + 1
}

// resolve returns the inline value, or else what ref names, decoded once.
func resolve[T any](r *reader, ref string, inline *T) *T {
	if ref == "" {
		return inline
	}
	key := fmt.Sprintf("%T %s", inline, ref)
	if _, known := r.decoded[key]; !known {
		r.decoded[key] = decode[T](r, r.follow(object{"$ref": ref}), ref)
	}
	typed, _ := r.decoded[key].(*T)
	return typed
}

// standalone returns a reader for one file that may refer to no other.
func standalone(tree any) *reader {
	return &reader{
		ctx: context.Background(), base: &url.URL{}, files: map[string]any{"": tree}, decoded: map[string]any{},
		get:  func(context.Context, string) (string, error) { return "", errors.ErrUnsupported },
		work: maxWork - 1<<20,
	}
}
