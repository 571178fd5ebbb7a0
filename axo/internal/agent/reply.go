package agent

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/readiness/readiness/axo/internal/ask"
)

// show keeps a call's reply, and returns the part of it that the model sees first.
func (b *toolbox) show(step *Step, reply string, fields []string) string {
	step.Bytes = len(reply)
	var compact bytes.Buffer
	if json.Compact(&compact, []byte(reply)) == nil {
		reply = compact.String()
	}
	b.replies = append(b.replies, b.conceal(reply))
	return b.partOfReply(arguments{Reply: len(b.replies), Fields: fields})
}

func (b *toolbox) readReply(step *Step, args arguments) {
	if args.Reply == 0 {
		args.Reply = len(b.replies)
	}
	if args.Reply < 1 || args.Reply > len(b.replies) {
		step.set(Invalid, "There is no reply of that number.")
		return
	}
	step.set(OK, b.partOfReply(args))
}

func (b *toolbox) partOfReply(args arguments) string {
	text := b.replies[args.Reply-1]
	if picked, found := pickFields(text, args.Fields); found {
		text = fmt.Sprintf("[Reply %d, with only those fields.]\n%s", args.Reply, picked)
	}
	return excerpt(text, args, maxReply, fmt.Sprintf("%s, reply %d, fields or find, or ", ReadReply, args.Reply))
}

// pickFields reduces JSON to the members with those names, at any depth.
func pickFields(text string, names []string) (picked string, found bool) {
	if len(names) == 0 || !json.Valid([]byte(text)) {
		return "", false
	}
	decoder := json.NewDecoder(bytes.NewReader([]byte(text)))
	decoder.UseNumber()
	var tree any
	_ = decoder.Decode(&tree) // it is valid
	tree, found = pick(tree, names)
	return ask.JSON(tree), found
}

func pick(tree any, names []string) (_ any, found bool) {
	switch tree := tree.(type) {
	case []any:
		for i, item := range tree {
			var holds bool
			tree[i], holds = pick(item, names)
			found = found || holds
		}
	case map[string]any:
		for name, value := range tree {
			if slices.Contains(names, name) {
				found = true
			} else if _, holds := pick(value, names); holds {
				found = true
			} else {
				delete(tree, name)
			}
		}
	}
	return tree, found
}
