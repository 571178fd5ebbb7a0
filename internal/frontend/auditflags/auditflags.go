// Package auditflags reads the flags that choose and tune an audit's checks, from
// a command line or from a fixture's "flags:" line.
package auditflags

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check/legibility"
	"github.com/readiness/readiness/check/profile"
)

// Register makes the flags add to opts.
func Register(flags *pflag.FlagSet, opts *readiness.Options) {
	IDs(flags, &opts.Only, "only", "run only the checks with these `IDS` or starts of ids, such as DSC,MLI-I1,IAI")
	IDs(flags, &opts.Skip, "skip", "leave out the checks with these `IDS` or starts of ids")
	registerPages(flags, &opts.Pages)
	flags.BoolVar(&opts.Localized, "localized", opts.Localized, "accept pricing and action keywords in the page's own language")
	flags.Func("kind", "fit the advice to this `KIND` of site: shop, service, docs, publisher or public (default: told from the page)", func(value string) error {
		opts.Kind = profile.Kind(strings.ToLower(strings.TrimSpace(value)))
		return opts.Kind.Validate()
	})
	flags.Func("audience", "rank legibility findings for `WHOM`: public-interest (default) or commercial", func(value string) error {
		opts.Legibility.Audience = legibility.Audience(strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(strings.TrimSpace(value))))
		return nil
	})
	flags.Func("skip-criterion", "skip a legibility criterion, as `ID=REASON`; may be repeated", func(value string) error {
		id, reason, _ := strings.Cut(value, "=")
		if strings.TrimSpace(reason) == "" {
			return errors.New(`give the criterion and a reason, as in R3="we serve only English speakers"`)
		}
		skip := map[string]string{}
		maps.Copy(skip, opts.Legibility.Skip)
		skip[strings.TrimSpace(id)], opts.Legibility.Skip = strings.TrimSpace(reason), skip
		return nil
	})
}

// IDs adds a flag that takes ids parted by commas or spaces, and may be repeated.
func IDs(flags *pflag.FlagSet, ids *[]string, name, usage string) {
	flags.Func(name, usage, func(value string) error {
		more := strings.Fields(strings.ReplaceAll(value, ",", " "))
		if len(more) == 0 {
			return errors.New("give an id, or the start of one")
		}
		*ids = slices.Concat(*ids, more)
		return nil
	})
}

// ParseLine adds to opts the flags in one line, where quotes keep words together.
func ParseLine(line string, opts *readiness.Options) error { return Parse(words(line), opts) }

// Parse adds to opts the flags in args.
func Parse(args []string, opts *readiness.Options) error {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	Register(flags, opts)
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return fmt.Errorf("%q is not a flag; put quotes around a value with spaces", flags.Arg(0))
	}
	return nil
}

var (
	quoted = regexp.MustCompile(`"([^"]*)"?|'([^']*)'?`)
	word   = regexp.MustCompile(`(?:` + quoted.String() + `|\S)+`)
)

// words splits a line at spaces outside quotes, and drops the quotes.
func words(line string) []string {
	found := word.FindAllString(line, -1)
	for i, w := range found {
		found[i] = quoted.ReplaceAllString(w, "$1$2")
	}
	return found
}
