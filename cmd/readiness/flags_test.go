package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/pflag"
)

// promised lists the flags that each command has had in a release, as name:type or
// name:type:shorthand. Add to it; never remove or change.
var promised = func() map[string]string {
	const (
		output  = "format:string:f output:string:o verbose:bool:v "
		gate    = "min-score:int min-level:int fail-on:func baseline:string waive:func "
		network = "allow-private:bool cacert:string header:stringArray:H user-agent:string timeout:DURATION request-timeout:DURATION per-host:int now:string "
		source  = network + "replay:string record:string base-url:string "
		pages   = "include:func exclude:func start:func rate:float64 ignore-robots:bool "
		choice  = "only:func skip:func localized:bool audience:func skip-criterion:func kind:func pages:func " + pages
		view    = "training:func search:func summarization:func agent-navigation:func citation:func commercial-reuse:func updated:func name:string description:string " +
			"pages:func include:func exclude:func start:func rate:float64 ignore-robots:bool "
	)
	return map[string]string{
		"audit":   output + gate + source + choice + "snapshot:bool model:string browser:bool browser-no-sandbox:bool browser-path:string",
		"indexai": output + source + "only:func skip:func strict:bool strict-security:bool allow-origin:stringSlice sample:int target-level:func",
		"batch":   network + choice + "format:string:f output:string:o resume:bool column:string concurrency:int host-concurrency:int host-delay:duration min-score:int min-level:int",
		"render":  output + gate,
		"diff":    output,
		"checks":  output,
		"explain": output,
		"mcp":     "root:string allow-private:bool cacert:string user-agent:string timeout:DURATION request-timeout:DURATION per-host:int",

		"markdown": output + source,
		"generate": source + view + "out:string:o check:bool steps:string host:func verbose:bool:v",
		"serve":    network + view + "base-url:string listen:string refresh:duration",
	}
}()

func TestPromisedFlagsAreThereAndNoneIsUnlisted(t *testing.T) {
	unseen := len(promised)
	for _, cmd := range newRoot().Commands() {
		unseen--
		want := strings.Fields(promised[cmd.Name()])
		var got []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			got = append(got, strings.TrimSuffix(flag.Name+":"+flag.Value.Type()+":"+flag.Shorthand, ":"))
		})
		if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
			t.Errorf("%s (-promised +there):\n%s", cmd.Name(), diff)
		}
	}
	if unseen != 0 {
		t.Error("a promised command is gone")
	}
}
