package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/internal/text/mdsafe"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/publish"
)

// A generateSummary is what generate tells its user.
type generateSummary struct {
	view           *publish.View
	out, stepsFile string
	changes        publish.Changes
	steps          []publish.Step
	proof          *publish.Proof
	dry, verbose   bool

	text strings.Builder
}

const summaryWidth = 100

// say adds wrapped lines, which may hold the site's text.
func (s *generateSummary) say(indent, format string, args ...any) {
	for _, line := range prose.Wrap(safetext.Terminal(fmt.Sprintf(format, args...)), summaryWidth-len(indent)) {
		s.text.WriteString(indent + line + "\n")
	}
}

// list adds a line for each of the first few items, or for all if asked.
func (s *generateSummary) list(items []string) {
	const few = 8
	for i, item := range items {
		if i == few && !s.verbose {
			s.say("  ", "and %d more; --verbose names them", len(items)-few)
			return
		}
		s.text.WriteString("  " + safetext.Terminal(item) + "\n")
	}
}

func (s *generateSummary) write(w io.Writer) error {
	s.sayPages()
	s.sayFiles()
	for _, note := range s.view.Notes {
		s.say("", "Note: %s", note)
	}
	if s.proof != nil {
		s.saySteps()
		s.sayProof()
	}
	_, err := io.WriteString(w, s.text.String())
	return err
}

func (s *generateSummary) sayPages() {
	s.say("", "%s: %s", s.view.URL, prose.Count(len(s.view.Pages), "page"))
	if len(s.view.LeftOut) > 0 {
		s.say("", "Left out %d: %s", len(s.view.LeftOut), s.view.LeftOutSummary())
	}
	var named []string
	for _, o := range s.view.LeftOut {
		if s.verbose || o.Reason == publish.Unread || o.Reason == publish.NoFileName {
			named = append(named, strings.TrimSuffix(fmt.Sprintf("%s: %s: %s", o.URL, o.Reason, o.Detail), ": "))
		}
	}
	s.list(named)
	if kept := s.view.Kept; len(kept) > 0 {
		s.say("", "Kept the site's own %s", prose.List(kept))
	}
}

func (s *generateSummary) sayFiles() {
	added, changed, removed := s.changes.Added, s.changes.Changed, s.changes.Removed
	switch {
	case s.changes.None():
		s.say("", "%s is up to date: %s", s.out, prose.Count(len(s.view.Files), "file"))
	case s.dry:
		s.say("", "Would add %s to %s, change %d and remove %d", prose.Count(len(added), "file"), s.out, len(changed), len(removed))
	default:
		s.say("", "Added %s to %s, changed %d and removed %d", prose.Count(len(added), "file"), s.out, len(changed), len(removed))
	}
	var lines []string
	for i, paths := range [][]string{removed, changed, added} {
		for _, path := range paths {
			if s.dry || s.verbose || i == 0 {
				lines = append(lines, [...]string{"- ", "~ ", "+ "}[i]+path)
			}
		}
	}
	s.list(lines)
}

func (s *generateSummary) saySteps() {
	if s.stepsFile != "" {
		s.say("", "Saved %s to %s", prose.Count(len(s.steps), "next step"), s.stepsFile)
		return
	}
	s.text.WriteString("\nNext steps, which adding a file cannot do (--steps FILE saves them)\n")
	for i, step := range s.steps {
		s.text.WriteString("\n")
		s.say("", "%d. %s", i+1, step.Title)
		s.say("   ", "%s", step.Text)
		for line := range strings.Lines(step.Code) {
			s.text.WriteString("     " + safetext.Terminal(strings.TrimSuffix(line, "\n")) + "\n")
		}
	}
}

func (s *generateSummary) sayProof() {
	before, after := s.proof.Before, s.proof.After
	fmt.Fprintf(&s.text, "\n%-16s%-16s%s\n", "", "Before", "After")
	fmt.Fprintf(&s.text, "%-16s%-16s%s\n", "Score", scoreOf(before), scoreOf(after))
	fmt.Fprintf(&s.text, "%-16s%-16s%s", "index-ai level", before.IndexAI.Level, after.IndexAI.Level)
	if announced := s.proof.Announced; announced != nil && announced.IndexAI.Level != after.IndexAI.Level {
		after = announced
		fmt.Fprintf(&s.text, ", and %s once the pages link to the manifest", after.IndexAI.Level)
	}
	s.text.WriteString("\n")
	for _, f := range after.IndexAI.Findings {
		if f.Severity == indexai.Fail {
			s.say("", "%s fails: %s %s", f.ID, f.Message, f.Fix)
		}
	}
}

func scoreOf(report *readiness.Report) string {
	switch {
	case report.Score.Overall == nil:
		return "none"
	case report.Score.Inconclusive:
		return fmt.Sprintf("%d, in doubt", *report.Score.Overall)
	}
	return fmt.Sprint(*report.Score.Overall)
}

const stepsHeading = "# Next steps for "

// writeSteps writes the next steps as Markdown.
func writeSteps(w io.Writer, view *publish.View, steps []publish.Step) error {
	text := stepsHeading + mdsafe.Text(view.URL) + "\n"
	for i, step := range steps {
		text += fmt.Sprintf("\n## %d. %s\n\n%s\n", i+1, mdsafe.Text(step.Title), mdsafe.Text(step.Text))
		if step.Code != "" {
			text += "\n" + mdsafe.Fence(step.Code, step.Language) + "\n"
		}
	}
	_, err := io.WriteString(w, text)
	return err
}
