package render

import (
	"encoding/xml"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/internal/text/safetext"
)

// auditBadge adds the index-ai level and the date if it is verbose.
func auditBadge(a *audit, opts Options) string {
	value, color := strings.ToLower(overall(a.Score)), a.Tone()
	if a.Score.Level != nil && !a.Score.Inconclusive {
		value += " · level " + figure(a.Score.Level)
	}
	value += doubtSuffix(a.Score.Partial, a.Score.Inconclusive)
	if n := len(a.Untrue()); n > 0 {
		value += " · " + counted(n, "truth check") + " failed"
		if color == good {
			color = fair
		}
	}
	if v := a.Validation; opts.Verbose && v != nil && !v.Absent() {
		value += " · index-ai " + v.badgeText()
	}
	if opts.Verbose && !a.AuditedAt.IsZero() {
		value += " · " + a.AuditedAt.UTC().Format(time.DateOnly)
	}
	return badge("agent readiness", value, color)
}

func validationBadge(v *validation) string { return badge("index-ai", v.badgeText(), v.Tone()) }

func (v *validation) badgeText() string {
	value := safetext.Clip(strings.ToLower(v.LevelName()), 16)
	if !v.Passed && v.Level != indexai.LevelNone {
		value += " · " + v.Outcome()
	}
	return value + doubtSuffix(v.Partial, v.Inconclusive)
}

// badgeSVG takes the two texts, the colour, and then widths and centres.
const badgeSVG = `<svg xmlns="http://www.w3.org/2000/svg" width="%[4]d" height="20" viewBox="0 0 %[4]d 20" role="img" aria-label="%[1]s: %[2]s">
  <title>%[1]s: %[2]s</title>
  <rect width="%[4]d" height="20" rx="3" fill="%[3]s"/>
  <path d="M3 0H%[5]dV20H3a3 3 0 0 1-3-3V3a3 3 0 0 1 3-3z" fill="#3b424a"/>
  <g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
    <text x="%[6]d" y="14" textLength="%[7]d">%[1]s</text>
    <text x="%[8]d" y="14" textLength="%[9]d">%[2]s</text>
  </g>
</svg>
`

func badge(name, value string, t tone) string {
	const pad = 7
	color := map[tone]string{good: "#1a7f45", fair: "#9a6200", poor: "#c0302b", neutral: "#68717c"}[t]
	value = safetext.Terminal(value)
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(value)) // a Builder never fails
	left, right := textWidth(name), textWidth(value)
	return fmt.Sprintf(badgeSVG, name, escaped.String(), color, left+right+4*pad, left+2*pad, pad, left, left+3*pad, right)
}

// textWidth estimates the pixels of 11-pixel Verdana. textLength takes up the error.
func textWidth(text string) (width int) {
	for _, r := range text {
		switch {
		case strings.ContainsRune("il", r):
			width += 3
		case strings.ContainsRune(" ·,ftjr", r):
			width += 4
		case strings.ContainsRune("()/-", r):
			width += 5
		case r == 'm' || r == 'w' || r > unicode.MaxLatin1:
			width += 10
		case strings.ContainsRune("csvxz", r):
			width += 6
		default:
			width += 7
		}
	}
	return width
}
