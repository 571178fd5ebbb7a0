package main

import (
	"bytes"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/cmd/internal/cli"
	"github.com/readiness/readiness/internal/testing/llmtest"
	"github.com/readiness/readiness/llm"
)

const (
	demo     = "../../examples/site"
	casesDir = "../../testdata/cases/"
	fixedNow = "--now=2026-10-01T00:00:00Z"
)

type ran struct {
	code           int
	stdout, stderr string
}

func command(t *testing.T, stdin string, args ...string) ran {
	t.Helper()
	var stdout, stderr bytes.Buffer
	code := cli.Run(t.Context(), newRoot(), args, strings.NewReader(stdin), &stdout, &stderr)
	return ran{code, stdout.String(), stderr.String()}
}

func auditJSON(t *testing.T, args ...string) *readiness.Report {
	t.Helper()
	got := command(t, "", append([]string{"audit", "--format", "json"}, args...)...)
	report, err := readiness.ReadReport(strings.NewReader(got.stdout))
	if got.code != 0 || err != nil {
		t.Fatalf("%v: exit %d, %v\n%s", args, got.code, err, got.stderr)
	}
	return report
}

func statusOf(r *readiness.Report, id string) check.Status {
	result, _ := r.Check(id)
	return result.Status
}

func TestExitCodes(t *testing.T) {
	dir := t.TempDir()
	good, poor := filepath.Join(dir, "good.json"), filepath.Join(dir, "poor.json")
	replay := func(name string) string { return " --replay " + casesDir + name + ".txtar " }
	for _, tc := range []struct {
		line string
		code int
		says string // on standard error, or if the code is 0 on standard output
	}{
		{"audit" + replay("instant/site-perfect-100") + "--output " + good, 0, ""},
		{"audit" + replay("instant/site-level-1") + "--output " + poor, 0, ""},
		{"audit " + demo, 0, "ropewalk.example"},
		{"audit " + demo + " --min-score 10 --min-level 1", 0, "Discovery"},
		{"audit " + demo + " --min-score 99", 1, "below the minimum of 99"},
		{"audit " + demo + " --min-level 2", 1, "below the minimum of 2"},
		{"audit " + demo + " --fail-on SEM,FCT", 1, "FCT-03"},
		{"audit " + demo + " --fail-on FCT --waive FCT-03", 0, ""},
		{"audit " + demo + " --baseline " + good, 1, "FCT-03 regressed"},
		{"audit" + replay("instant/dsc-03-503"), 0, "nconclusive"},
		{"audit" + replay("instant/dsc-03-503") + "--min-score 1", 2, "inconclusive"},
		{"audit" + replay("instant/dsc-01-nothing-answers"), 2, "did not answer"},
		{"audit" + replay("absent"), 2, "absent.txtar"},
		{"audit", 2, "one URL or folder"},
		{"audit ftp://shop.example", 2, "not http or https"},
		{"audit ./absent", 2, "no folder ./absent"},
		{"audit dist/site", 2, "no folder dist/site"},
		{"audit " + dir, 2, "no index.html"},
		{"audit " + demo + replay("instant/dsc-03-503"), 2, "not both"},
		{"audit " + demo + " --record " + dir + "/x --output " + dir + "/./x", 2, "would overwrite"},
		{"audit " + demo + " --per-host -1", 2, "PerHost is negative"},
		{"audit " + demo + " -f md", 0, "# "},
		{"diff " + good + " " + good + " --output " + dir + "/d.html", 2, "not one of"},
		{"audit " + demo + "/index.html", 2, "is a file"},
		{"audit " + demo + " --only XYZ", 2, "matches no check"},
		{"audit " + demo + " --only DSC --min-level 1", 2, "needs every scored check"},
		{"audit " + demo + " --format yaml", 2, "not one of text, json"},
		{"audit " + demo + " --now soon", 2, "not a time"},
		{"audit " + demo + " --timeout -1s", 2, "above zero"},
		{"audit " + demo + " --min-score 101", 2, "0 to 100"},
		{"audit " + demo + " --header nocolon", 2, "no colon"},
		{"audit " + demo + " --audience cats", 2, "cats"},
		{"audit " + demo + " --skip-criterion R3", 2, "reason"},
		{"audit " + demo + " --skip-criterion R3=monolingual", 0, "monolingual"},
		{"audit " + demo + " --output " + filepath.Join(dir, "absent", "r.json"), 2, "no folder"},
		{"audit " + demo + " --base-url ftp://x", 2, "--base-url"},
		{"audit " + demo + " --snapshot --model anthropic/x", 2, "OpenAI-compatible"},
		{"audit " + demo + " --novel", 2, "unknown flag"},
		{"diff " + poor + " " + poor, 0, ""},
		{"diff " + good + " " + poor, 1, "regressions"},
		{"diff " + good + " " + demo + "/llms.txt", 2, "llms.txt: not one JSON report"},
		{"diff " + good + " " + good + " --format badge", 2, "not one of"},
		{"render " + good + " --format markdown --min-score 100", 0, "lantern"},
		{"render " + poor + " --min-score 100", 1, "below the minimum"},
		{"indexai" + replay("indexai/l2b-two-roots-related-loop") + "--target-level 2b", 0, "2b"},
		{"indexai" + replay("indexai/l2b-two-roots-related-loop") + "--target-level 3", 1, "below the target of 3"},
		{"indexai" + replay("indexai/l1-alias-only"), 0, "IAI-L1-09"},
		{"indexai" + replay("indexai/l1-alias-only") + "--strict", 1, "does not pass"},
		{"indexai " + demo, 1, "does not pass"},
		{"indexai " + demo + " --target-level 9", 2, "9"},
		{"checks", 0, "weight 3, critical"},
		{"checks iai-l3", 0, "IAI-L3-01"},
		{"explain dsc-04", 0, "OAI-SearchBot"},
		{"explain IAI-SEC-01 --format json", 0, `"id": "IAI-SEC-01"`},
		{"explain DSC-99", 2, "matches no check"},
		{"audit " + demo + " --min-score 0.8", 2, "give a whole number"},
		{"audit " + demo + " --rate fast", 2, "give a number"},
		{"audit " + demo + " --fail-on SIT-06,FCT", 1, "--fail-on SIT-06 had nothing to judge"},
		{"audit" + replay("instant/dsc-01-homepage-404") + "--pages all --fail-on SIT-06", 2, "inconclusive"},
		{"batch https://shop.example", 2, "use readiness audit"},
		{"diff " + demo + " " + good, 2, "give a stored report"},
		{"generate " + demo + " --training no --pages sample --out " + dir, 2, "give all, or a number"},
		{"generate " + demo + " --training no --check --output " + dir, 1, "would change"},
		{"novel", 2, "unknown command"},
	} {
		got := command(t, "", strings.Fields(tc.line)...)
		said := got.stderr
		if tc.code == 0 {
			said = got.stdout
		}
		if got.code != tc.code || !strings.Contains(said, tc.says) || strings.Contains(got.stdout, "\x1b") {
			t.Errorf("%s: exit %d, want %d with %q\n%s", tc.line, got.code, tc.code, tc.says, said)
		}
	}
}

func TestAStoredReportRendersAsTheAuditDid(t *testing.T) {
	for _, args := range [][]string{{"audit", demo, fixedNow}, {"indexai", "--replay", casesDir + "indexai/l1-alias-only.txtar"}} {
		stored := command(t, "", append(args, "--format=json")...).stdout
		for _, format := range reportFormats {
			direct, later := command(t, "", append(args, "--format="+string(format))...), command(t, stored, "render", "-", "-f", string(format))
			if direct.code != 0 || direct.stdout == "" || direct.stdout != later.stdout {
				t.Errorf("%s as %s: exit %d %s\n%s", args[0], format, direct.code, direct.stderr, cmp.Diff(direct.stdout, later.stdout))
			}
		}
		if gated := command(t, stored, "render", "-", "--min-score", "1"); (gated.code == 2) != (args[0] == "indexai") {
			t.Errorf("a gate on the report of %s: exit %d %s", args[0], gated.code, gated.stderr)
		}
	}
}

func TestAFolderPassesStrictlyWithoutTheHeaderRules(t *testing.T) {
	archive, err := txtar.ParseFile(casesDir + "indexai/l2a-flat-index-full-discovery.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files := fstest.MapFS{}
	for _, exchange := range archive.Files {
		_, body, _ := strings.Cut(string(exchange.Data), "\n\n")
		name := strings.TrimPrefix(exchange.Name, "https://site.example/")
		if name == "" {
			name = "index.html"
		}
		files[name] = &fstest.MapFile{Data: []byte(body)}
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	strict := command(t, "", "indexai", dir, "--strict", fixedNow)
	_, advice, _ := strings.Cut(strict.stderr, "--skip ")
	skip, _, _ := strings.Cut(advice, "\n")
	if advised := command(t, "", "indexai", dir, "--strict", fixedNow, "--skip", skip); strict.code != 1 || advised.code != 0 || advised.stderr != "" {
		t.Errorf("exit %d with %q, then %d with %q\n%s", strict.code, strict.stderr, advised.code, advised.stderr, advised.stdout)
	}
}

func TestIndexAIPrintsItsObjectAlone(t *testing.T) {
	var got struct {
		Level         string
		SchemaVersion int `json:"schema_version"`
	}
	out := command(t, "", "indexai", "--replay", casesDir+"indexai/l3-one-good-tool.txtar", "--format", "json")
	if err := json.Unmarshal([]byte(out.stdout), &got); err != nil || got.Level != "3" || got.SchemaVersion != 0 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAFolderStandsForItsCanonicalOrigin(t *testing.T) {
	bare := t.TempDir()
	if err := os.WriteFile(filepath.Join(bare, "index.html"), []byte("<title>Bare</title>"), 0o600); err != nil {
		t.Fatal(err)
	}
	for want, args := range map[string][]string{
		"https://ropewalk.example/": {demo},
		"https://other.example/":    {demo, "--base-url", "other.example"},
		"https://site.example/":     {bare},
		// A path is one of the folder's pages, or else where the folder is published.
		"https://other.example/book": {demo, "--base-url", "other.example/book"},
		"https://other.example/a/b/": {demo, "--base-url", "other.example/a/b"},
	} {
		if got := auditJSON(t, args...); got.FinalURL != want || statusOf(got, "DSC-01") != check.Pass {
			t.Errorf("%v stands for %s, want a page at %s", args, got.FinalURL, want)
		}
	}
}

func TestAPreviewIsAuditedAsThePublicOriginAndReplays(t *testing.T) {
	preview := httptest.NewServer(http.FileServer(http.Dir(demo)))
	for _, file := range []string{"site.har", "site.txtar"} {
		recording := filepath.Join(t.TempDir(), file)
		typed := strings.TrimPrefix(preview.URL, "http://")
		live := auditJSON(t, typed, "--base-url", "https://ropewalk.example", "--record", recording, "--header", "Authorization: Bearer hunter2")
		for _, id := range []string{"DSC-01", "DSC-06", "DSC-08"} {
			if got := statusOf(live, id); got != check.Pass {
				t.Errorf("%s is %s", id, got)
			}
		}
		if data, err := os.ReadFile(recording); err != nil || bytes.Contains(data, []byte("hunter2")) {
			t.Errorf("the recording is missing or holds the credential: %v", err)
		}
		defer func() {
			preview.Close()
			if diff := cmp.Diff(live, auditJSON(t, "--replay", recording)); diff != "" {
				t.Errorf("%s:\n%s", file, diff)
			}
		}()
	}
}

func TestATypedLoopbackHostIsAllowedForItsPortAlone(t *testing.T) {
	var reached, leaked atomic.Bool
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		reached.Store(true)
		leaked.Store(r.Header.Get("X-Key") != "")
	}))
	defer other.Close()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != "k" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprintf(w, "Sitemap: %s/map.xml\n", other.URL)
	}))
	defer site.Close()

	args := []string{site.URL, "--only", "DSC-06", "-H", "X-Key: k"}
	if got := fmt.Sprint(auditJSON(t, args...).Checks); reached.Load() || !strings.Contains(got, "--allow-private") {
		t.Errorf("reached %v: %s", reached.Load(), got)
	}
	if auditJSON(t, append(args, "--allow-private")...); !reached.Load() || leaked.Load() {
		t.Errorf("with --allow-private: reached %v, leaked %v", reached.Load(), leaked.Load())
	}
}

func TestCACert(t *testing.T) {
	site := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<p>Hello") }))
	site.Config.ErrorLog = log.New(io.Discard, "", 0)
	site.StartTLS()
	defer site.Close()
	authority := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: site.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	if untrusted := auditJSON(t, site.URL, "--only", "DSC-01").Checks[0]; untrusted.Status != check.Fail || !strings.Contains(untrusted.Message, "certificate") {
		t.Errorf("untrusted: %+v", untrusted)
	}
	if got := statusOf(auditJSON(t, site.URL, "--only", "DSC-01", "--cacert", authority), "DSC-01"); got != check.Pass {
		t.Errorf("trusted: %s", got)
	}
	if got := command(t, "", "audit", site.URL, "--cacert", demo+"/llms.txt"); got.code != 2 || !strings.Contains(got.stderr, "no PEM") {
		t.Errorf("not a certificate: %+v", got)
	}
}

func TestSnapshotGoesThroughTheOpenAIAdapter(t *testing.T) {
	var status atomic.Int32
	provider := llmtest.OpenAI(t, func(*llm.Request) llmtest.Turn {
		return llmtest.Turn{Text: "Ropewalk Cycle Works is at ropewalk.example.", Status: int(status.Load())}
	})
	t.Setenv("OPENAI_BASE_URL", provider.URL)
	t.Setenv("OPENAI_API_KEY", "test-key")
	args := []string{demo, "--snapshot", "--model", "openai/small"}
	if s := auditJSON(t, args...).Snapshot; !s.NameMentioned || !s.DomainMentioned || s.Engine == "" {
		t.Errorf("got %+v", s)
	}
	status.Store(http.StatusBadRequest)
	if s := auditJSON(t, args...).Snapshot; s.Error == "" || s.Answer != "" {
		t.Errorf("got %+v", s)
	}
}
