//go:build packages

// These tests use Skerry from outside its checkout. They see the last commit.

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// Go compiles a package again for each folder that holds it, so all share one clone.
func TestPackages(t *testing.T) {
	source := t.TempDir()
	shell(t, "git clone --quiet 'file://%s' %s", testkit.Must(filepath.Abs("..")), source)
	t.Run("go install", func(t *testing.T) { installsWithGo(t, source) })
	t.Run("import", func(t *testing.T) { isImported(t, source) })
	t.Run("tarball", func(t *testing.T) { packsATarball(t, source) }) // This comes last, since it empties the clone.
}

// compile is shell for a script that builds Go code, and so may take as long as go test allows.
func compile(t *testing.T, format string, args ...any) string {
	t.Helper()
	p := start(t, "/bin/sh", "-ec", fmt.Sprintf(format, args...))
	<-p.done
	return p.exits(0).stdout.String()
}

// solvesDecay runs a coordinator in an empty folder, with nothing of Skerry's on PATH.
func solvesDecay(t *testing.T, coordinator, examples string) {
	var result spec.Result
	p := start(t, "PATH=/usr/bin:/bin", coordinator, "run", examples+"/decay.yaml", "--json").exits(0)
	testkit.Check(t, json.Unmarshal([]byte(p.stdout.String()), &result))
	if !testkit.Near(result.Variables.Number("rate"), 0.03, 0.1) {
		t.Errorf("%+v", result)
	}
}

func packsATarball(t *testing.T, source string) {
	unpacked := t.TempDir()
	commit := shell(t, "git -C %s rev-parse --short=12 HEAD", source)
	compile(t, "make -C %s dist; tar -C %s --strip-components=1 -xf %[1]s/dist/skerry-*.tar.gz; rm -r %[1]s/*", source, unpacked)
	solvesDecay(t, unpacked+"/bin/coordinator", unpacked+"/examples")
	for _, program := range []string{"coordinator", "island"} {
		version := start(t, unpacked+"/bin/"+program, "--version").exits(0).stdout.String()
		if !strings.Contains(version, strings.TrimSpace(commit)) && !regexp.MustCompile(`version v[\d.]+ `).MatchString(version) {
			t.Errorf("%q names neither a release nor the commit %s", version, commit)
		}
	}
	shell(t, "cd %s; ls docs/kubernetes.md run-file.schema.json examples/Kustomization; test -x deploy/k8s/fetch", unpacked)
}

func installsWithGo(t *testing.T, source string) {
	installed := t.TempDir()
	compile(t, "cd %s; GOBIN=%s go install ./cmd/...", source, installed)
	solvesDecay(t, installed+"/coordinator", source+"/examples")
}

func isImported(t *testing.T, source string) {
	module := t.TempDir()
	testkit.Check(t, os.WriteFile(module+"/main.go", []byte(`package main

import (
	"context"
	"fmt"
	"os"

	"github.com/skerry-ea/skerry/island"
	"github.com/skerry-ea/skerry/spec"
)

func main() {
	run, err := spec.Load(os.Args[1])
	if err != nil {
		panic(err)
	}
	result, err := island.Optimize(context.Background(), run)
	if err != nil {
		panic(err)
	}
	fmt.Printf("%.2f", result.Variables.Number("rate"))
}`), 0o600))
	rate := compile(t, `cd %s; go mod init example.com/user; go mod edit -require github.com/skerry-ea/skerry@v0.0.0 -replace github.com/skerry-ea/skerry=%s
		cp %[2]s/go.sum .; go run -mod=mod . %[2]s/examples/decay.yaml`, module, source)
	if rate != "0.03" {
		t.Errorf("the rate is %q", rate)
	}
}
