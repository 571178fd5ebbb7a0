package auditflags

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/readiness/readiness"
)

func registerPages(flags *pflag.FlagSet, pages *readiness.Pages) {
	flags.Func("pages", "audit more than the given page: `sample|all|N`", func(value string) error { return SetPages(pages, value) })
	RegisterChoice(flags, pages)
}

// SetPages takes "sample", "all" or a number.
func SetPages(pages *readiness.Pages, value string) error {
	switch value = strings.ToLower(strings.TrimSpace(value)); value {
	case "sample":
		pages.Sample, pages.Max = true, 0
	case "all":
		pages.Sample, pages.Max = false, readiness.AllPages
	default:
		n, err := strconv.Atoi(value)
		if err != nil || n < 1 || n > readiness.AllPages {
			return fmt.Errorf("give sample, all, or a number from 1 to %d", readiness.AllPages)
		}
		pages.Sample, pages.Max = false, n
	}
	return nil
}

// RegisterChoice adds the flags that say which of a site's pages are read, and how fast.
func RegisterChoice(flags *pflag.FlagSet, pages *readiness.Pages) {
	list := func(into *[]string, name, usage string) {
		flags.Func(name, usage+"; may be repeated", func(value string) error {
			// A comma before a path parts a list. Any other may be in the path.
			parts := strings.Split(strings.NewReplacer(",/", "\n/", ", /", "\n/", ",*", "\n*", ", *", "\n*").Replace(value), "\n")
			*into = slices.Concat(*into, parts)
			return nil
		})
	}
	list(&pages.Include, "include", "read only the pages whose path matches `PATTERN`, such as '/products/*'")
	list(&pages.Exclude, "exclude", "leave out the pages whose path matches `PATTERN`")
	list(&pages.Start, "start", "also read the page at `PATH`, to which nothing may link")
	flags.Float64Var(&pages.Rate, "rate", pages.Rate, "make at most `N` requests a second")
	flags.BoolVar(&pages.IgnoreRobots, "ignore-robots", pages.IgnoreRobots, "read the pages that robots.txt closes to us; for the site's owner")
}
