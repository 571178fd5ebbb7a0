package protocol

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/format/jsondoc"
	"github.com/readiness/readiness/internal/text/prose"
)

const (
	// maxErrors ends the walk of a list: the verdict cannot change any more.
	maxErrors = 100
	// maxEvidence is as much as a report keeps.
	maxEvidence = 20
)

// A review gathers what one check finds, and turns it into a result.
type review struct {
	jsondoc.Report
	site *check.Site

	offered bool
	// doubtful means that what was judged may be a catch-all route's.
	doubtful bool
	summary  string           // the message of a pass
	notes    []check.Evidence // what was read
	absent   []check.Evidence // where nothing was
	unread   []check.Evidence // what an outage or a limit hid
	bodies   []string         // those judged, so that a file at two addresses counts once
}

// describe records a thing that the site offers, in a phrase such as "a card with 2 skills".
func (r *review) describe(at check.Evidence, phrase string) {
	if r.offered = true; r.summary == "" {
		r.summary = "The site offers " + phrase + "."
	}
	r.note(at, phrase)
}

func (r *review) note(at check.Evidence, text string) {
	if at.Note = text; len(r.notes) < maxEvidence {
		r.notes = append(r.notes, at)
	}
}

func (r *review) failAt(at check.Evidence, message string) { r.Add(problem(at, message, false)) }
func (r *review) warnAt(at check.Evidence, message string) { r.Add(problem(at, message, true)) }

func problem(at check.Evidence, message string, warning bool) jsondoc.Problem {
	return jsondoc.Problem{URL: at.URL, Line: at.Line, Pointer: at.Pointer, Header: at.Header, Excerpt: at.Excerpt, Message: message, Warning: warning}
}

func evidence(p jsondoc.Problem) check.Evidence {
	return check.Evidence{URL: p.URL, Line: p.Line, Pointer: p.Pointer, Header: p.Header, Excerpt: p.Excerpt, Note: p.Message}
}

// place points at a value.
func place(v jsondoc.Value) check.Evidence {
	return check.Evidence{URL: v.URL(), Line: v.Line(), Pointer: v.Pointer(), Excerpt: v.Text()}
}

// header points at a response header.
func header(file check.File, name string) check.Evidence {
	return check.Evidence{URL: file.URL, Header: name, Excerpt: strings.Join(file.Header.Values(name), ", ")}
}

// merge adds another report's problems, as warnings if lenient.
func (r *review) merge(other jsondoc.Report, lenient bool) {
	errors, warnings := r.Errors+other.Errors, r.Warnings+other.Warnings
	for _, p := range other.Problems {
		p.Warning = p.Warning || lenient
		r.Add(p)
	}
	if lenient {
		errors, warnings = errors-other.Errors, warnings+other.Errors
	}
	r.Errors, r.Warnings = errors, warnings
}

// leniently runs judge with its errors as warnings: for rules that are only a
// convention, and for versions whose rules are not known.
func (r *review) leniently(judge func()) {
	before := r.Report
	r.Report = jsondoc.Report{}
	judge()
	found := r.Report
	r.Report = before
	r.merge(found, true)
}

// objects yields the items of a list, and fails those that are not objects.
func (r *review) objects(list jsondoc.Value) iter.Seq[jsondoc.Value] {
	return func(yield func(jsondoc.Value) bool) {
		for item := range list.Items() {
			if r.Errors >= maxErrors || r.Is(item, jsondoc.Object) && !yield(item) {
				return
			}
		}
	}
}

// date requires a version that is a date. It returns the date, or "".
func (r *review) date(v jsondoc.Value) string {
	text := r.Text(v)
	if _, err := time.Parse(time.DateOnly, text); text != "" && err != nil {
		r.Fail(v, "must be a date, as in 2026-01-31")
		return ""
	}
	return text
}

// brief requires text of at most limit characters.
func (r *review) brief(v jsondoc.Value, limit int) {
	if n := utf8.RuneCountInString(r.Text(v)); n > limit {
		r.Fail(v, "has "+strconv.Itoa(n)+" characters, and may have "+strconv.Itoa(limit))
	}
}

// labelled warns of a file that is served under another media type.
func (r *review) labelled(file check.File, mediaType string) {
	if file.MediaType() != mediaType {
		r.warnAt(header(file, "Content-Type"), "it is not served as "+mediaType+", so strict clients refuse it")
	}
}

// result gives the verdict. subject opens a sentence, as in "The agent card";
// none is the message for a site that offers nothing.
func (r *review) result(subject, none string) check.Result {
	result := check.Result{Inconclusive: len(r.unread) > 0}
	switch {
	case r.Errors > 0:
		result.Status, result.Message, result.Inconclusive = fail, r.complaint(subject, r.Errors, false), r.doubtful
	case r.Warnings > 0:
		result.Status, result.Message = warn, r.complaint(subject, r.Warnings, true)
		result.Inconclusive = result.Inconclusive || r.doubtful
	case r.summary != "":
		result.Status, result.Message = pass, r.summary
	case len(r.unread) > 0:
		return unjudged(r.unread...)
	default:
		return check.Result{Status: na, Message: none, Evidence: r.absent}
	}
	var warnings []check.Evidence
	for _, p := range r.Problems {
		if p.Warning {
			warnings = append(warnings, evidence(p))
		} else {
			result.Evidence = append(result.Evidence, evidence(p))
		}
	}
	result.Evidence = slices.Concat(result.Evidence, r.unread, warnings, r.notes)
	result.Evidence = result.Evidence[:min(len(result.Evidence), maxEvidence)]
	return result
}

func (r *review) complaint(subject string, count int, warning bool) string {
	first := r.Problems[slices.IndexFunc(r.Problems, func(p jsondoc.Problem) bool { return p.Warning == warning })].Message
	noun := "error"
	if warning {
		noun = "warning"
	}
	switch {
	case count == 1:
		return subject + " has 1 " + noun + ": " + first + "."
	case count >= maxErrors:
		return subject + " has " + strconv.Itoa(maxErrors) + " or more " + noun + "s. The first: " + first + "."
	}
	return subject + " has " + prose.Count(count, noun) + ". The first: " + first + "."
}

func unjudged(why ...check.Evidence) check.Result {
	return check.Result{Status: na, Inconclusive: true, Message: "Not judged: " + why[0].URL + " could not be read (" + why[0].Note + ").", Evidence: why}
}

// madeOf reports whether s has from 1 to limit bytes, all of them in set.
func madeOf(s, set string, limit int) bool {
	return s != "" && len(s) <= limit && strings.Trim(s, set) == ""
}

const (
	digits       = "0123456789"
	lowerCase    = "abcdefghijklmnopqrstuvwxyz"
	alphanumeric = digits + lowerCase + "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)
