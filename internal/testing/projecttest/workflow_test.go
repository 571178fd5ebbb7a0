package projecttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
)

type workflowStep struct {
	Name, Run        string
	WorkingDirectory string `yaml:"working-directory"`
}

// runWorkflow runs the shell steps of the example workflow on a pull request that hides one
// of the demo site's inner pages from search.
func runWorkflow(t *testing.T, bin, tree string) {
	for _, program := range []string{"bash", "git"} {
		if _, err := exec.LookPath(program); err != nil || runtime.GOOS == "windows" {
			t.Skip("the workflow needs bash and git, on Unix")
		}
	}
	var workflow struct {
		Jobs struct {
			Audit struct{ Steps []workflowStep }
		}
	}
	must(t, yaml.Unmarshal([]byte(read(t, filepath.Join(tree, "examples", "ci", "readiness.yml"))), &workflow))

	checkout, temp := pullRequest(t, filepath.Join(tree, "examples", "site")), t.TempDir()
	const standIns = `go() { :; }; gh() { cp "$5" "$RUNNER_TEMP/comment"; }; ` // for the two that need the network
	steps := workflow.Jobs.Audit.Steps
	for i, step := range steps {
		cmd := exec.Command("bash", "-ec", standIns+step.Run)
		if cmd.Dir = checkout; step.WorkingDirectory == "${{ runner.temp }}" {
			cmd.Dir = temp
		}
		cmd.Env = append(os.Environ(), "PATH="+filepath.Dir(bin)+":"+os.Getenv("PATH"), "RUNNER_TEMP="+temp, "GITHUB_STEP_SUMMARY="+filepath.Join(temp, "summary"),
			"BUILD=cp -R src public", "FOLDER=public", "SITE_URL=https://ropewalk.example/", "NUMBER=1")
		want := 0
		if i == len(steps)-1 {
			want = 1 // the gate
		}
		if out, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != want {
			t.Fatalf("step %q: %v, want exit %d\n%s", step.Name, err, want, out)
		}
	}
	for name, want := range map[string]string{"comment": "DSC-07", "summary": "FCT-03", "readiness.sarif": `"uri": "public/services/`, "readiness.html": "Whole site"} {
		if !strings.Contains(read(t, filepath.Join(temp, name)), want) {
			t.Errorf("the workflow's %s lacks %q", name, want)
		}
	}
}

// pullRequest returns a repository with the site under src, and then with one page marked noindex.
func pullRequest(t *testing.T, site string) string {
	t.Helper()
	dir := t.TempDir()
	must(t, os.CopyFS(filepath.Join(dir, "src"), os.DirFS(site)))
	git := func(args ...string) {
		output(t, dir, []string{"GIT_CONFIG_GLOBAL=" + os.DevNull}, "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@site.example"}, args...)...)
	}
	git("init", "-q")
	git("add", ".")
	git("commit", "-qm", "base")
	pages, err := filepath.Glob(filepath.Join(dir, "src", "services", "*.html"))
	must(t, err)
	write(t, pages[0], strings.Replace(read(t, pages[0]), "<title>", `<meta name="robots" content="noindex"><title>`, 1))
	git("commit", "-qam", "change")
	return dir
}
