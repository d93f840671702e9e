package objective

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/spmd"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/userc"
	"github.com/skerry-ea/skerry/spec"
)

// The user's file shares a program with Skerry's kernels. It goes first, so that it cannot see
// their names, and its own names get this prefix, so that they cannot clash with the kernels'.
const userPrefix = "skerry_user_"

// userFile is what the compiler is told that the user's file is called.
const userFile = "skerry-objective.cl"

// addUserCode defines skerry_cost, which calls the user's function.
func (e *Evaluator) addUserCode(p *task.Task, bits int) {
	file := userc.Scan(p.Data.Source)
	names := append([]string{"real", "variables", "table"}, file.Declared...)
	var text, fill strings.Builder
	text.WriteString("#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n")
	for _, name := range names { // A driver may have it as a macro.
		fmt.Fprintf(&text, "#pragma push_macro(%q)\n#undef %[1]s\n#define %[1]s %s%[1]s\n", name, userPrefix)
	}
	fmt.Fprintf(&text, "typedef %s real;\ntypedef struct {", map[int]string{32: "float", 64: "double"}[bits])
	e.userTable = make([]float64, 4)
	first, start := 0, e.addData(e.userTable)
	for _, v := range p.Run.Variables {
		if field := userc.Field(v.Name); v.Count > 0 {
			fmt.Fprintf(&text, " real skerry_before_%s[%d], %[1]s[%[3]d], skerry_after_%[1]s[%[2]d];", field, arrayPadding, v.Count)
			before, after := e.addArrayPaddings(v)
			fmt.Fprintf(&fill, "  for (int skerry_i = 0; skerry_i < %d; skerry_i++)\n    skerry_v.skerry_before_%s[skerry_i] = skerry_data[%d + skerry_i], "+
				"skerry_v.skerry_after_%[2]s[skerry_i] = skerry_data[%[4]d + skerry_i];\n", arrayPadding, field, before-start, after-start)
			fmt.Fprintf(&fill, "  for (int skerry_i = 0; skerry_i < %d; skerry_i++) skerry_v.%s[skerry_i] = skerry_values[%d + skerry_i];\n", v.Count, field, first)
		} else {
			fmt.Fprintf(&text, " real %s;", field)
			fmt.Fprintf(&fill, "  skerry_v.%s = skerry_values[%d];\n", field, first)
		}
		first += v.Genes()
	}
	text.WriteString(" } variables;\ntypedef struct { int rows;")
	table := "skerry_rows"
	for i, column := range p.Data.Columns {
		fmt.Fprintf(&text, " global const real *%s;", userc.Field(column.Name))
		table += fmt.Sprintf(", skerry_columns + %d * (skerry_rows + %d) + %d", i, 2*columnPadding, columnPadding)
	}
	fmt.Fprintf(&text, " } table;\n#line 1 %q\n%s\n\n#line 1 \"skerry.cl\"\n", userFile, p.Data.Source)
	for _, name := range file.Macros {
		fmt.Fprintf(&text, "#undef %s\n", name)
	}
	fmt.Fprintf(&text, "static real skerry_cost(const real *skerry_values, global const real *skerry_data, int skerry_rows, global const real *skerry_columns) {\n"+
		"  variables skerry_v;\n%s  const table skerry_t = {%s};\n  return cost(skerry_v, skerry_t);\n}\n", &fill, table)
	for _, name := range names {
		fmt.Fprintf(&text, "#undef %s\n#pragma pop_macro(%[1]q)\n", name)
	}
	e.Preface, e.Source = text.String(), e.Source+fmt.Sprintf("#define USER_DATA %d\n", start)
	e.addVectorForm(file, bits)
}

// addVectorForm defines USER_ON_VECTORS, which is skerry_cost for all lanes at once, if the source can be translated.
// A driver that has a macro which the source tests for would read it differently, and so keeps to the scalar form.
func (e *Evaluator) addVectorForm(file userc.File, bits int) {
	arguments := []spmd.Argument{{Varying: true, Space: "private"}, {Space: "global"}, {}, {Space: "global"}}
	translation, err := spmd.Translate(e.Preface, "skerry_cost", arguments, bits)
	if err != nil {
		e.Source += fmt.Sprintf("// The user's cost is not vectorised: %q\n", err)
		return
	}
	var guards strings.Builder
	for _, macro := range slices.DeleteFunc(file.Tested, spmd.Predefines) {
		fmt.Fprintf(&guards, "#ifdef %s\n#undef SKERRY_VECTORISE\n#endif\n", macro)
	}
	e.Preface = guards.String() + e.Preface
	e.Source += fmt.Sprintf("#if LANES > 1 && defined(SKERRY_VECTORISE)\n%s#define USER_ON_VECTORS %s\n#endif\n", translation.Source, translation.Entry)
}

// addUserTable adds the columns, and tells the kernel how long they are and where they start.
func (e *Evaluator) addUserTable(p *task.Task) {
	copy(e.userTable, append(formula.IntegerAsData(p.Data.Rows()), formula.IntegerAsData(e.addData())...))
	for _, column := range p.Data.Columns {
		e.addColumn(column)
	}
}

// Compilers put the word "error" before the place, or after it.
var diagnostic = regexp.MustCompile(`(error: )?(<kernel>|` + regexp.QuoteMeta(userFile) + `):(\d+):(\d+)(?: <Spelling=[^>]*>)?: (error: )?(.*)`)

// Blame turns a failure to build into the user's own error, if it lies in their OpenCL C.
func Blame(p *task.Task, e Evaluator, err error) error {
	header, _, _ := strings.Cut(e.Preface, userFile)
	for _, m := range diagnostic.FindAllStringSubmatch(err.Error(), -1) {
		line, _ := strconv.Atoi(m[3]) // They are digits.
		column, _ := strconv.Atoi(m[4])
		if m[2] != userFile { // NVIDIA's compiler takes no notice of #line.
			line -= 1 + strings.Count(header, "\n")
		}
		if m[1]+m[5] != "" && header != "" && 1 <= line && line <= 1+strings.Count(p.Data.Source, "\n") {
			return spec.ErrorIn(filepath.Base(p.Run.Objective().OpenCL), p.Data.Source, line, column, strings.ReplaceAll(m[6], userPrefix, ""))
		}
	}
	return err
}
