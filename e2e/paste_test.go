package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"al.essio.dev/pkg/shellescape"

	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// systemPath has a shell's tools, and neither of the programs.
const systemPath = "PATH=/usr/bin:/bin"

// awkwardFolder holds both programs, under a name that a shell needs quoted.
func awkwardFolder(t *testing.T) string {
	folder := filepath.Join(t.TempDir(), "Bob's $tools")
	shell(t, `mkdir %[1]s; cp %[2]s/coordinator %[2]s/island %[1]s`, shellescape.Quote(folder), shellescape.Quote(bin))
	return folder
}

// typeIn starts a command in a folder.
func typeIn(t *testing.T, folder, command string, environment ...string) *process {
	return paste(t, "cd "+shellescape.Quote(folder)+" && exec "+command, environment...)
}

// paste gives a line to a shell in an empty folder.
func paste(t *testing.T, line string, environment ...string) *process {
	return start(t, append(append([]string{systemPath, "POCL_MAX_PTHREAD_COUNT=1"}, environment...), "/bin/sh", "-c", line)...)
}

// joinAsPrinted pastes the command that a coordinator has printed.
func joinAsPrinted(t *testing.T, coordinator *process, environment ...string) *process {
	return paste(t, coordinator.says(`to join +(.+)\n`)+" --patience=5s --device="+shellescape.Quote(testkit.Device()), environment...)
}

// namesReport returns the address in the last line of an ended command's standard error.
func (p *process) namesReport() string {
	p.t.Helper()
	return p.says(`(?:^|\n)report +(\S+)\n$`)
}

// namesReportIn checks that the last line is the address of the report in a folder.
func (p *process) namesReportIn(folder string) {
	p.t.Helper()
	address := testkit.Must(url.Parse(p.namesReport()))
	if _, err := os.Stat(address.Path); err != nil || address.Scheme != "file" || address.Path != filepath.Join(folder, "report.html") {
		p.t.Errorf("the report in %s is said to be at %s (%v)", folder, address, err)
	}
}

// fakeOpener is a desktop's opener, which lasts as long as the test and then fails. opened gives its arguments and its token.
func fakeOpener(t *testing.T) (path string, opened func() string) {
	folder := t.TempDir()
	script := fmt.Sprintf("#!/bin/sh\necho noise\necho \"$*$SKERRY_TOKEN\" >>%[1]s/opened\nwhile [ -d %[1]s ]; do sleep 0.1; done\nexit 1\n", shellescape.Quote(folder))
	for _, name := range []string{"xdg-open", "open"} {
		testkit.Check(t, os.WriteFile(filepath.Join(folder, name), []byte(script), 0o700))
	}
	return "PATH=" + folder + ":" + os.Getenv("PATH"), func() string {
		var text []byte
		testkit.Eventually(t, "the opener has started", func() bool {
			text, _ = os.ReadFile(filepath.Join(folder, "opened"))
			return len(text) > 0
		})
		testkit.Check(t, os.Remove(filepath.Join(folder, "opened")))
		return strings.TrimSpace(string(text))
	}
}

func TestTheLastLineNamesTheReport(t *testing.T) {
	path, opened := fakeOpener(t)
	r := startRun(t, line(t, 3), "--islands=1", "--open", path, "SKERRY_TOKEN=secret", "--out="+filepath.Join(t.TempDir(), "100% a#b"))
	r.result(0, "only until the run ends")
	r.namesReportIn(r.out)
	if got := opened(); got != filepath.Join(r.out, "report.html") {
		t.Errorf("the opener got %q", got)
	}

	noOpener := startRun(t, line(t, 3), "--islands=0", "--open", "PATH="+t.TempDir())
	noOpener.page()
	noOpener.signal(syscall.SIGINT)
	noOpener.exits(130, "cannot be opened", "interrupted\nto resume").namesReportIn(noOpener.out)

	for entry := range strings.Lines(r.again("--log-json").exits(0).stderr.String()) {
		if !json.Valid([]byte(entry)) {
			t.Errorf("the log has the line %q", entry)
		}
	}

	infeasible := startRun(t, write(t, sphere), "--islands=1", "--set=algorithm=de", "--set=minimize=log(x[0] - 9)", "--set=stop.generations=5")
	infeasible.exits(3, "no feasible point").namesReportIn(infeasible.out)
	failed := startRun(t, write(t, endless), "--islands=1", "--set=variables.x.count=1024", "--set=population={size: 1024, demes: 65536}")
	failed.exits(1, "cannot allocate").namesReportIn(failed.out)
}

func TestPrintedCommandsRunInAnyFolder(t *testing.T) {
	folder := awkwardFolder(t)
	testkit.Check(t, os.Rename(line(t, 3), filepath.Join(folder, "a line.yaml")))
	const command = "./coordinator run --islands=0 --http=127.0.0.1:0 "

	first := typeIn(t, folder, command+"-- 'a line.yaml'")
	out := filepath.Join(folder, first.says(`results in +(.+)\n`))
	first.signal(syscall.SIGINT)
	resumed := paste(t, first.exits(130).says(`to resume +(.+)\n`))
	joinAsPrinted(t, resumed).exits(0)
	resumed.exits(0).namesReportIn(out)

	for path, want := range map[string]string{folder: "island", bin: shellescape.Quote(filepath.Join(folder, "island"))} {
		r := typeIn(t, folder, command+"'a line.yaml' --out 'its results'", "PATH="+path, "SKERRY_TOKEN=given")
		if got := r.says(`to join +(.+) join nats.*\n +with SKERRY_TOKEN in`); got != want {
			t.Errorf("with %s on PATH, the island is %s", path, got)
		}
		r.signal(syscall.SIGINT)
		r.exits(130)
	}
}

func TestThePrintedIslandFindsItsLoginCertificateAndProgram(t *testing.T) {
	folder, address := awkwardFolder(t), freeAddress(t)
	host, port, _ := net.SplitHostPort(address)
	certificate, key := newCertificate(t)
	start(t, "nats-server", "-js", "-sd", t.TempDir(), "-a", host, "-p", port, "--auth", "hunter2", "--tls", "--tlscert", certificate, "--tlskey", key).says("(Server is ready)")
	for name, text := range map[string]string{
		"password": "hunter2", "ca.pem": string(testkit.Must(os.ReadFile(certificate))), "sim": "#!/bin/sh\necho 1\n",
		"sim.yaml": "variables: {x: [0, 1]}\nminimize: {command: [./sim, '{x}']}\nstop: {evaluations: 8}\n",
	} {
		testkit.Check(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o700))
	}
	own := " --tls-cert " + shellescape.Quote(certificate) + " --tls-key " + shellescape.Quote(key)
	for flags, scheme := range map[string]string{
		"--nats tls://" + address + " --password-file password --tls-ca ca.pem": "tls", own: "nats", own + " --tls-ca ca.pem": "tls",
	} {
		r := typeIn(t, folder, "./coordinator run sim.yaml --islands=0 --http=127.0.0.1:0 "+flags)
		joinAsPrinted(t, r).exits(0)
		r.exits(0, " join "+scheme+"://")
	}
}

func TestAServersClientsNameTheReportAndTheirCommandsRun(t *testing.T) {
	s := typeIn(t, awkwardFolder(t), "./coordinator serve --islands=0 --http=127.0.0.1:0 --out 'the grid'")
	page, _, _ := strings.Cut(s.says(`status page +(\S+)\n`), "?")
	token := "SKERRY_TOKEN=" + strings.TrimSpace(paste(t, "echo "+s.says(`SKERRY_TOKEN=(\$\(.+/token'\))`)).exits(0).stdout.String())

	left := start(t, token, systemPath, "coordinator", "submit", line(t, 2), page, "--wait")
	left.says("submitted (.)")
	left.signal(syscall.SIGINT)
	paste(t, left.exits(130).says(`ends it:\n(.+)\n`), token).exits(0)

	island := start(t, systemPath, "/usr/bin/setsid", "/bin/sh", "-c", s.says(`to join +(.+)\n`)+" --device="+shellescape.Quote(testkit.Device()))
	t.Cleanup(func() { _ = syscall.Kill(-island.command.Process.Pid, syscall.SIGKILL) }) // The shell's group has the island.
	waited := start(t, token, systemPath, "coordinator", "submit", line(t, 7), page, "--wait", "--json").exits(0)
	var result spec.Result
	testkit.Check(t, json.Unmarshal([]byte(waited.stdout.String()), &result))
	response := testkit.Must(http.Get(waited.namesReport()))
	defer response.Body.Close()
	if report := string(testkit.Must(io.ReadAll(response.Body))); !hasSlope(result, 7) || !strings.Contains(report, `"name":"line 7"`) {
		t.Errorf("%s answers with %s, for %+v", waited.namesReport(), response.Status, result)
	}

	path, opened := fakeOpener(t)
	opensItsCopy := func(p *process, id string) {
		t.Helper()
		folder := filepath.Join(p.command.Dir, id)
		p.exits(0).namesReportIn(folder)
		if got := opened(); got != filepath.Join(folder, "report.html") {
			t.Errorf("the opener got %q", got)
		}
	}
	opensItsCopy(paste(t, waited.says(`to fetch +(.+)\n`)+" --open", path), waited.says(`submitted (\w+)\n`))
	submitted := start(t, token, path, "coordinator", "submit", line(t, 7), page, "--open")
	opensItsCopy(submitted, submitted.says(`submitted (\w+)\n`))
}
