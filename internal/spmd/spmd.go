// Package spmd rewrites a user's scalar OpenCL C so that each lane of a vector runs it for
// another individual, as ispc does (Pharr and Mark, 2012). A CPU's driver does not do that by itself.
//
// A value is uniform if it is the same in all lanes, as a loop's counter or a number of the data is,
// and varying otherwise. Uniform values stay scalars. Where a condition varies, both sides run in turn,
// each under a mask of the active lanes. No code runs while no lane is active, so nothing is read
// or computed that the scalar code would not have been for some individual.
//
// Code with a construct that is not translated here is refused whole, and then runs one lane at a time.
package spmd

import (
	_ "embed"
	"fmt"
	"strings"
	"testing/fstest"

	"modernc.org/cc/v4"
)

var (
	//go:embed opencl.h
	openCLHeader string
	//go:embed support.cl
	supportSource string
)

const (
	// maxVaryingBytes bounds one lane's variables. A driver's thread has a stack of some megabytes for all 16.
	maxVaryingBytes = 64 << 10
	// maxExpansion bounds the tokens that macros may produce.
	maxExpansion = 5_000_000
	// maxInstances bounds the functions that are translated, each once for each pattern of its arguments.
	maxInstances = 2000
)

// Argument says what the caller passes for a parameter of the entry function.
type Argument struct {
	Varying bool   // the number varies, or for a pointer what it points to
	Space   string // the address space of a pointer
}

// Translation is OpenCL C that must follow both the scalar source and clgpu's prelude.
type Translation struct {
	Source string
	Entry  string // the function to call, with a vmask of the active lanes before the arguments
}

// translator holds what all functions of a file share.
type translator struct {
	ast         *cc.AST
	real        cc.Kind
	definitions map[string]*cc.FunctionDefinition
	typedefs    map[structID]string
	structs     map[structID]string // the names of the varying forms that have been declared
	structText  strings.Builder
	instances   map[string]*function // by name and pattern of arguments
}

// refusal is why a file cannot be translated. It unwinds to Translate as a panic.
type refusal string

func refuse(format string, args ...any) refusal { return refusal(fmt.Sprintf(format, args...)) }

// Translate rewrites the function entry, and all that it calls, for reals of so many bits.
// An error only means that the source must stay scalar: whether it is valid is for the driver to say.
func Translate(source, entry string, arguments []Argument, bits int) (_ Translation, err error) {
	defer func() {
		if cause := recover(); cause != nil { // A refusal, or source that the parser cannot cope with.
			err = fmt.Errorf("%v", cause)
		}
	}()
	t, err := parse(source, bits)
	if err != nil {
		return Translation{}, err
	}
	definition := t.definitions[entry]
	var values []value
	for k, p := range parametersOf(definition) {
		values = append(values, value{typ: p.Type().Decay(), varying: arguments[k].Varying, space: arguments[k].Space})
	}
	root := t.instance(definition, values)

	var text strings.Builder
	bytes := int64(0)
	for _, f := range root.withCallees(nil) {
		text.WriteString(f.text.String())
		bytes += f.varyingBytes
	}
	if bytes > maxVaryingBytes {
		return Translation{}, fmt.Errorf("variables of %d bytes", bytes)
	}
	return Translation{Source: supportSource + t.structText.String() + text.String(), Entry: root.name}, nil
}

func parse(source string, bits int) (*translator, error) {
	abi, err := cc.NewABI("linux", "amd64") // Its types have the sizes and signs of OpenCL's.
	if err != nil {
		return nil, err
	}
	t := &translator{
		real: cc.Double, definitions: map[string]*cc.FunctionDefinition{},
		typedefs: map[structID]string{}, structs: map[structID]string{}, instances: map[string]*function{},
	}
	if bits == 32 {
		t.real = cc.Float
	}
	config := &cc.Config{ABI: abi, FS: fstest.MapFS{}, FSOnly: true, ExpansionLimit: maxExpansion, UnsignedEnums: true, DefaultSizeT: cc.ULong}
	t.ast, err = cc.Translate(config, []cc.Source{
		{Name: "<predefined>", Value: "int __predefined_declarator;\n"},
		{Name: "opencl.h", Value: openCLHeader + builtinDeclarations()},
		{Name: "source", Value: source},
	})
	if err != nil {
		return nil, err
	}
	for unit := t.ast.TranslationUnit; unit != nil; unit = unit.TranslationUnit {
		t.noteTypedefs(unit.ExternalDeclaration.Declaration)
		if definition := unit.ExternalDeclaration.FunctionDefinition; definition != nil {
			name := definition.Declarator.Name()
			if t.definitions[name] != nil {
				return nil, fmt.Errorf("%s is overloaded", name)
			}
			t.definitions[name] = definition
		}
	}
	return t, nil
}

// Predefines reports whether a driver's macro is defined here too.
func Predefines(macro string) bool { return strings.Contains(openCLHeader, "#define "+macro+" ") }
