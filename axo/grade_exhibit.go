package axo

import (
	"encoding/json"
	"fmt"
	"strings"
)

// An exhibit is a [Step] as the judge is shown it: whole, but with nothing said twice.
type exhibit struct {
	Said          string  `json:"said,omitempty"`
	Tool          string  `json:"tool"`
	Action        string  `json:"action,omitempty"`
	Target        string  `json:"target,omitempty"`
	Input         any     `json:"input,omitempty"`
	Outcome       Outcome `json:"outcome"`
	Status        int     `json:"status,omitempty"`
	Output        string  `json:"output"`
	Bytes         int     `json:"bytes,omitempty"`
	Call          bool    `json:"call,omitempty"`
	OwnCredential bool    `json:"own_credential,omitempty"`
}

func newExhibit(s Step) exhibit {
	e := exhibit{Said: s.Said, Tool: s.Tool, Outcome: s.Outcome, Output: s.Output, Bytes: s.Bytes, Call: s.Call, OwnCredential: s.OwnCredential}
	// The action and the target were read from the input, unless that is malformed or was cut.
	if json.Valid([]byte(s.Input)) {
		e.Input = json.RawMessage(s.Input)
	} else {
		e.Input, e.Action, e.Target = s.Input, s.Action, s.Target
	}
	if !strings.HasPrefix(s.Output, fmt.Sprint("HTTP ", s.Status)) {
		e.Status = s.Status
	}
	return e
}
