package objective

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/spec"
)

// Compilers put the word "error" before the place, or after it.
var diagnostic = regexp.MustCompile(`(error: )?(<kernel>|` + regexp.QuoteMeta(userFile) + `):(\d+):(\d+)(?: <Spelling=[^>]*>)?: (error: )?(.*)`)

// Blame turns a failure to build into the user's own error, if it lies in their OpenCL C.
func Blame(t *task.Task, e Evaluator, err error) error {
	header, _, _ := strings.Cut(e.Preface, userFile)
	for _, m := range diagnostic.FindAllStringSubmatch(err.Error(), -1) {
		line, _ := strconv.Atoi(m[3]) // They are digits.
		column, _ := strconv.Atoi(m[4])
		if m[2] != userFile { // NVIDIA's compiler takes no notice of #line.
			line -= 1 + strings.Count(header, "\n")
		}
		if m[1]+m[5] != "" && header != "" && 1 <= line && line <= 1+strings.Count(t.Data.Source, "\n") {
			return spec.ErrorIn(filepath.Base(t.Run.Simulator().OpenCL), t.Data.Source, line, column, strings.ReplaceAll(m[6], userPrefix, ""))
		}
	}
	return err
}
