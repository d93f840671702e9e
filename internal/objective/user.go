package objective

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/dataset"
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

//go:embed user.cl
var userSource string

// addUserCode defines skerry_call, which calls the user's function, and all else that user.cl needs.
func (e *Evaluator) addUserCode(t *task.Task, bits int) {
	file, outputs := userc.Scan(t.Data.Source), t.Problem.Outputs
	names, call := []string{"real", "variables", "table"}, "  *skerry_results = cost(skerry_v, skerry_t);\n"
	e.function, e.userTable = "cost", make([]float64, 4)
	start := e.addData(e.userTable)
	variables, fill := e.addVariables(t.Run.Variables, start)
	table, columns := tableOf(t.Data.Columns)

	var text strings.Builder
	fmt.Fprintf(&text, "typedef %s real;\n%s%s", map[int]string{32: "float", 64: "double"}[bits], variables, table)
	if outputs != nil {
		text.WriteString(outputsOf(outputs))
		e.function, names, call = "simulate", append(names, "outputs"), callOfSimulate(outputs)
	}
	fmt.Fprintf(&text, "#line 1 %q\n%s\n\n#line 1 \"skerry.cl\"\n", userFile, t.Data.Source)
	for _, name := range file.Macros {
		fmt.Fprintf(&text, "#undef %s\n", name)
	}
	fmt.Fprintf(&text, "static void skerry_call(const real *skerry_values, global const real *skerry_data, int skerry_rows, global const real *skerry_columns, real *skerry_results) {\n"+
		"  variables skerry_v;\n%s  const table skerry_t = {%s};\n%s}\n", fill, columns, call)

	e.Preface = "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n" + withPrefix(append(names, file.Declared...), text.String())
	e.Source += fmt.Sprintf("#define USER_DATA %d\n#define USER_RESULTS %d\n", start, max(1, len(outputs)))
	e.addVectorForm(file, bits)
}

// withPrefix gives names their prefix for the length of some source. A driver may have any of them as a macro.
func withPrefix(names []string, source string) string {
	var before, after strings.Builder
	for _, name := range names {
		push, pop := overrideMacro(name, userPrefix+name)
		before.WriteString(push)
		after.WriteString(pop)
	}
	return before.String() + source + after.String()
}

// addVariables returns the type variables, and the code that fills skerry_v. It adds the arrays' paddings, which that code finds from start on.
func (e *Evaluator) addVariables(variables []spec.Variable, start int) (typedef, code string) {
	var fields, fill strings.Builder
	first := 0
	for _, v := range variables {
		if field := userc.Field(v.Name); v.Count > 0 {
			fmt.Fprintf(&fields, " real skerry_before_%s[%d], %[1]s[%[3]d], skerry_after_%[1]s[%[2]d];", field, arrayPadding, v.Count)
			before, after := e.addArrayPaddings(v)
			fmt.Fprintf(&fill, "  for (int skerry_i = 0; skerry_i < %d; skerry_i++)\n    skerry_v.skerry_before_%s[skerry_i] = skerry_data[%d + skerry_i], "+
				"skerry_v.skerry_after_%[2]s[skerry_i] = skerry_data[%[4]d + skerry_i];\n", arrayPadding, field, before-start, after-start)
			fmt.Fprintf(&fill, "  for (int skerry_i = 0; skerry_i < %d; skerry_i++) skerry_v.%s[skerry_i] = skerry_values[%d + skerry_i];\n", v.Count, field, first)
		} else {
			fmt.Fprintf(&fields, " real %s;", field)
			fmt.Fprintf(&fill, "  skerry_v.%s = skerry_values[%d];\n", field, first)
		}
		first += v.Genes()
	}
	return "typedef struct {" + fields.String() + " } variables;\n", fill.String()
}

// tableOf returns the type table, and the values of its fields.
func tableOf(columns []dataset.Column) (typedef, values string) {
	typedef, values = "typedef struct { int rows;", "skerry_rows"
	for i, column := range columns {
		typedef += fmt.Sprintf(" global const real *%s;", userc.Field(column.Name))
		values += fmt.Sprintf(", skerry_columns + %d * (skerry_rows + %d) + %d", i, 2*columnPadding, columnPadding)
	}
	return typedef + " } table;\n", values
}

// outputsOf returns the type outputs, and a source of NaN that no macro of the user's can touch.
func outputsOf(names []string) string {
	var fields strings.Builder
	for _, name := range names {
		fmt.Fprintf(&fields, " real %s;", userc.Field(name))
	}
	return "typedef struct {" + fields.String() + " } outputs;\nstatic real skerry_unset(void) { return NAN; }\n"
}

// callOfSimulate is the code that calls the user's function. An output that it does not set is NaN.
func callOfSimulate(names []string) string {
	var before, after strings.Builder
	for k, name := range names {
		fmt.Fprintf(&before, "  skerry_out.%s = skerry_unset();\n", userc.Field(name))
		fmt.Fprintf(&after, "  skerry_results[%d] = skerry_out.%s;\n", k, userc.Field(name))
	}
	return "  outputs skerry_out;\n" + before.String() + "  simulate(skerry_v, skerry_t, &skerry_out);\n" + after.String()
}

// addVectorForm defines USER_ON_VECTORS, which is skerry_call for all lanes at once, if the source can be translated.
// A driver that has a macro which the source tests for would read it differently, and so keeps to the scalar form.
func (e *Evaluator) addVectorForm(file userc.File, bits int) {
	arguments := []spmd.Argument{{Varying: true, Space: "private"}, {Space: "global"}, {}, {Space: "global"}, {Varying: true, Space: "private"}}
	translation, err := spmd.Translate(e.Preface, "skerry_call", arguments, bits)
	if err != nil {
		e.Source += fmt.Sprintf("// The user's %s is not vectorised: %q\n", e.function, err)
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
func (e *Evaluator) addUserTable(t *task.Task) {
	copy(e.userTable, append(formula.IntegerAsData(t.Data.Rows()), formula.IntegerAsData(e.addData())...))
	for _, column := range t.Data.Columns {
		e.addColumn(column)
	}
}
