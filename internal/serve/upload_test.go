package serve

import (
	"bytes"
	"errors"
	"fmt"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/statuspage"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// received is the task that a server makes of an upload.
func received(t *testing.T, body []byte, contentType string) (*task.Task, error) {
	request := httptest.NewRequest(http.MethodPost, statuspage.RunsPath, bytes.NewReader(body))
	request.Header.Set("Content-Type", contentType)
	folder := filepath.Join(t.TempDir(), "upload")
	names, err := receive(request, folder)
	if err != nil {
		return nil, err
	}
	return new(service).readTask(folder, names[0])
}

// form is an upload of parts, each a field, a file's name and its content.
func form(parts ...string) (body []byte, contentType string) {
	var buffer bytes.Buffer
	writer := multipart.NewWriter(&buffer)
	for part := range slices.Chunk(parts, 3) {
		fmt.Fprint(testkit.Must(writer.CreateFormFile(part[0], part[1])), part[2])
	}
	_ = writer.Close()
	return buffer.Bytes(), writer.FormDataContentType()
}

func writeFiles(t *testing.T, files map[string]string) (folder string) {
	folder = t.TempDir()
	for name, content := range files {
		testkit.Check(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		testkit.Check(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	return folder
}

const oneVariable = "variables: {a: [0, 5]}\n"

func TestARunTravelsWithAllItsFiles(t *testing.T) {
	for name, runFile := range map[string]string{
		"a table and matrices": "data: t.csv\nlet: {M: {file: one/t.csv}, N: {file: two/t.csv}}\nfit: y ~ a*x + M[0] + N[1]",
		"OpenCL C":             "minimize: {opencl: one/cost.cl}",
		"earlier trials":       "minimize: {command: [./cost]}\nstart_from: one",
	} {
		t.Run(name, func(t *testing.T) {
			folder := writeFiles(t, map[string]string{
				"run.yaml": oneVariable + runFile, "t.csv": "x,y\n1,2\n2,4\n3,6\n", "one/t.csv": "1\n2\n", "two/t.csv": "3\n4\n",
				"one/cost.cl": "real cost(variables v, table data) { return v.a; }", "one/trials.csv": "a,objective\n1,2\n",
			})
			load := func() *spec.Run { return testkit.Must(spec.Load(filepath.Join(folder, "run.yaml"))) }
			here := testkit.Must(task.New(load()))
			wanted, _, _ := here.EarlierTrials()
			body, contentType, err := pack(load(), "run.yaml")
			testkit.Check(t, errors.Join(err, os.RemoveAll(folder)))

			there := testkit.Must(received(t, body, contentType))
			earlier, _, err := there.EarlierTrials()
			if err != nil || there.Digest != here.Digest || len(earlier) != len(wanted) {
				t.Errorf("the server has another problem, with %d earlier trials: %v", len(earlier), err)
			}
		})
	}
}

func TestAnUploadReadsNoFileOfTheServers(t *testing.T) {
	outside := filepath.Join(writeFiles(t, map[string]string{"t.csv": "x,y\n1,2\n2,4\n3,6\n"}), "t.csv")
	for _, runFile := range []string{
		"data: %q\nfit: y ~ a*x", "let: {M: {file: %q}}\nminimize: a*M[0][0]", "minimize: {opencl: %q}", "maximize: {opencl: %q}",
		"simulate: {opencl: %q, outputs: [b]}\nminimize: b", "minimize: {command: [./cost]}\nstart_from: %q",
	} {
		for _, path := range []string{outside, strings.Repeat("../", 20) + outside, ".", "..", "absent.csv"} {
			body, contentType := form(runField, "run.yaml", oneVariable+fmt.Sprintf(runFile, path), "file", "t.csv", "x,y\n1,2\n")
			if _, err := received(t, body, contentType); err == nil || !strings.Contains(err.Error(), "did not come with it") {
				t.Errorf("%q with %s gives %v", runFile, path, err)
			}
		}
	}
}

func TestAMisshapenUploadIsBadInput(t *testing.T) {
	const good = oneVariable + "minimize: a"
	for name, parts := range map[string][]string{
		"no run file":    {"file", "t.csv", "x"},
		"two run files":  {runField, "a.yaml", good, runField, "b.yaml", good},
		"one name twice": {runField, "a.yaml", good, "file", "x/a.yaml", ""},
		"no name":        {runField, "", good},
		"a parent":       {runField, "..", good},
	} {
		body, contentType := form(parts...)
		if _, err := received(t, body, contentType); !errors.As(err, new(*spec.Error)) {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

func TestLimitsRefuseBeforeTheUpload(t *testing.T) {
	for name, c := range map[string]struct {
		runs   int
		each   *job
		length int64
		status int
	}{
		"a large upload": {0, nil, maxUploadBytes + 1, http.StatusRequestEntityTooLarge},
		"a long queue":   {maxQueuedRuns, &job{live: &live{}}, 1, http.StatusTooManyRequests},
		"a heavy queue":  {1, &job{live: &live{}, Ticket: grid.Ticket{Files: []grid.TicketFile{{Bytes: maxQueuedBytes}}}}, 1, http.StatusTooManyRequests},
		"many old runs":  {maxRuns, &job{}, 1, http.StatusTooManyRequests},
		"just within":    {maxQueuedRuns - 1, &job{live: &live{}}, maxUploadBytes, 0},
	} {
		s := &service{jobs: map[string]*job{}, arriving: map[string]int64{}}
		for i := range c.runs {
			s.jobs[fmt.Sprint(i)] = c.each
		}
		if refusal, _ := errors.AsType[statuspage.Refusal](s.reserve("new", c.length)); refusal.Status != c.status {
			t.Errorf("%s gives the status %d: %v", name, refusal.Status, refusal)
		}
	}
}
