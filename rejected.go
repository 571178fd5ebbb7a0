package readiness

import (
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
)

// nameRejections makes each scored pass say so if TRU-01 or TRU-05 rejects what it rests on.
// The scored checks cannot tell by themselves without requests that their method does not make.
func (r *Report) nameRejections() {
	for _, id := range [...]string{"TRU-01", "TRU-05"} {
		truth, ran := r.Check(id)
		if !ran || !truth.isFault() {
			continue
		}
		for i := range r.Checks {
			passed := &r.Checks[i]
			isRejected := func(grounds check.Evidence) bool {
				return slices.ContainsFunc(truth.Evidence, func(fault check.Evidence) bool { return r.undermines(fault, grounds, passed.ID) })
			}
			if passed.Scored && passed.Status == check.Pass && slices.ContainsFunc(passed.Evidence, isRejected) {
				passed.Message += " But an agent cannot rely on that (see " + id + ")."
			}
		}
	}
}

// undermines reports whether a fault lies in the grounds of the check id.
func (r *Report) undermines(fault, grounds check.Evidence, id string) bool {
	isFault := fault.Line > 0 || fault.Header != "" // the rest says what was read
	below, isBelow := strings.CutPrefix(fault.Pointer, grounds.Pointer+"/")
	switch {
	case !isFault || fault.URL != grounds.URL || id == "SEM-01": // that asks only whether JSON-LD parses
		return false
	case fault.URL != r.FinalURL: // a file, which passes as a whole
		return true
	case fault.Pointer == "":
		return strings.HasPrefix(id, "AGI") && fault.Line == grounds.Line && fault.Header == grounds.Header && grounds.Pointer == ""
	case id == "SEM-02":
		return isBelow && (below == "name" || below == "url") && fault.Line >= grounds.Line
	case id == "ENT-03": // it counts the whole list
		list, _, _ := strings.Cut(grounds.Pointer, "/sameAs")
		return strings.HasPrefix(fault.Pointer, list+"/sameAs")
	case strings.HasPrefix(id, "ENT") && id != "ENT-01" && grounds.Pointer != "":
		return (isBelow || fault.Pointer == grounds.Pointer) && fault.Line >= grounds.Line
	}
	return fault.Excerpt != "" && fault.Excerpt == grounds.Excerpt
}
