// Package userc looks over a user's OpenCL C for the names in it. It is no
// compiler: whether the file is valid is for the device's driver to say.
package userc

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// File is what a source file declares and uses.
type File struct {
	Declared []string // outside any function: functions, types, constants and enumerators
	Macros   []string
	Tested   []string // the names on which a condition of the preprocessor depends
	Columns  []Use    // the fields that it takes from a table, other than rows
	Includes []Use
	Cost     bool // it has a function "cost" of variables and a table
	Simulate bool // it has a function "simulate" of those and a pointer to outputs

	words map[string]bool
}

// Use is a name at a line and a column, each from 1.
type Use struct {
	Name         string
	Line, Column int
}

var (
	tokens   = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|\\\n|\.?\d[\w.]*|\w+|->|\n|\S`)
	isName   = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	reserved = regexp.MustCompile(`^(?:(?:u?(?:char|short|int|long)|float|double|half|bool|quad)(?:2|3|4|8|16)?|(?:__)?(?:kernel|global|local|constant|private|generic|read_only|write_only|read_write)|auto|break|case|const|continue|default|do|else|enum|extern|for|goto|if|inline|pipe|register|restrict|return|signed|sizeof|static|struct|switch|typedef|union|unsigned|void|volatile|while|true|false|complex|imaginary|uniform|__attribute__)$`)

	costSignature     = regexp.MustCompile(`\bcost \( ` + pointAndTable + ` \)`)
	simulateSignature = regexp.MustCompile(`\bvoid simulate \( ` + pointAndTable + ` , (?:(?:__)?private )?outputs \* (?:const |restrict )*\w+ \)`)
)

const pointAndTable = `(?:const )?variables \w+ , (?:const )?table \w+`

// Mentions reports whether a name is anywhere in the code or its macros.
func (f File) Mentions(name string) bool { return f.words[name] }

// IsName reports whether C can spell a name.
func IsName(name string) bool { return isName.MatchString(name) }

// Field is the field that holds a variable or a column: its name, with an
// underscore after one that C keeps for itself.
func Field(name string) string {
	if reserved.MatchString(name) {
		return name + "_"
	}
	return name
}

// Scan reads a file.
func Scan(source string) (f File) {
	code, directives := split(source)
	for _, words := range directives {
		if len(words) > 2 && words[1].Name == "define" {
			f.Macros = append(f.Macros, words[2].Name)
		} else if len(words) > 1 && words[1].Name == "include" {
			f.Includes = append(f.Includes, words[0])
		}
	}
	var text strings.Builder
	for _, word := range code {
		text.WriteString(word.Name + " ")
	}
	f.Cost, f.Simulate = costSignature.MatchString(text.String()), simulateSignature.MatchString(text.String())
	f.words = map[string]bool{}
	for _, word := range slices.Concat(append(directives, code)...) {
		f.words[word.Name] = true
	}
	f.Declared = slices.DeleteFunc(declared(code), func(name string) bool { return slices.Contains(f.Macros, name) })
	f.Columns, f.Tested = columns(code, directives), tested(directives)
	return f
}

// tested finds the names in the preprocessor's conditions, and in the macros that those use.
func tested(directives [][]Use) []string {
	var waiting []Use
	bodies, found := map[string][]Use{}, map[string]bool{}
	for _, words := range directives {
		switch {
		case len(words) < 3:
		case words[1].Name == "define":
			bodies[words[2].Name] = append(bodies[words[2].Name], words[3:]...)
		case strings.HasPrefix(words[1].Name, "if") || strings.HasPrefix(words[1].Name, "elif"):
			waiting = append(waiting, words[2:]...)
		}
	}
	for i := 0; i < len(waiting); i++ {
		if name := waiting[i].Name; IsName(name) && name != "defined" && !found[name] {
			found[name], waiting = true, append(waiting, bodies[name]...)
		}
	}
	return slices.Sorted(maps.Keys(found))
}

// split parts the tokens of the code from those of each preprocessor line.
func split(source string) (code []Use, directives [][]Use) {
	line, lineStart, inDirective := 1, 0, false
	for _, at := range tokens.FindAllStringIndex(source, -1) {
		token := source[at[0]:at[1]]
		word := Use{token, line, 1 + len([]rune(source[lineStart:min(at[0], lineStart+1000)]))}
		if breaks := strings.Count(token, "\n"); breaks > 0 {
			line, lineStart = line+breaks, at[0]+strings.LastIndex(token, "\n")+1
		}
		switch {
		case token == "\n":
			inDirective = false
		case strings.HasPrefix(token, "//") || strings.HasPrefix(token, "/*") || token == "\\\n":
		case inDirective:
			directives[len(directives)-1] = append(directives[len(directives)-1], word)
		case token == "#":
			directives, inDirective = append(directives, []Use{word}), true
		default:
			code = append(code, word)
		}
	}
	return code, directives
}

// declared finds the names that stand last in a declarator outside all
// brackets, or in the braces of an enum.
func declared(code []Use) (names []string) {
	depth, inEnum, inValue := 0, false, false
	for i, word := range code[:max(0, len(code)-1)] {
		outermost := depth == 0 || inEnum && depth == 1
		switch word.Name {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
			inEnum, inValue = inEnum && depth > 0, inValue && (depth > 0 || !inEnum)
		case "enum":
			inEnum = depth == 0
		case "=", ",", ";":
			inValue = outermost && word.Name == "=" || !outermost && inValue
		default:
			inEnum = inEnum && (depth > 0 || code[i+1].Name == "{")
			if outermost && !inValue && IsName(word.Name) && !reserved.MatchString(word.Name) && strings.ContainsAny(code[i+1].Name[:1], "([{}=,;") {
				names = append(names, word.Name)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// columns finds the fields that are taken from anything declared as a table: in
// the code, within the same function; in a macro, within any.
func columns(code []Use, directives [][]Use) (uses []Use) {
	seen, anywhere, here := map[string]bool{"rows": true}, map[string]bool{}, map[string]bool{}
	take := func(words []Use, tables map[string]bool) {
		if len(words) > 2 && tables[words[0].Name] && (words[1].Name == "." || words[1].Name == "->") && IsName(words[2].Name) && !seen[words[2].Name] {
			field := words[2]
			seen[field.Name] = true
			if plain := strings.TrimSuffix(field.Name, "_"); Field(plain) == field.Name {
				field.Name = plain
			}
			uses = append(uses, field)
		}
	}
	depth := 0
	for i, word := range code {
		switch word.Name {
		case "table":
			if at := slices.IndexFunc(code[i+1:], func(w Use) bool { return w.Name != "*" && w.Name != "const" }); at >= 0 {
				here[code[i+1+at].Name], anywhere[code[i+1+at].Name] = true, true
			}
		case "{":
			depth++
		case "}":
			depth--
			if depth == 0 {
				clear(here)
			}
		default:
			take(code[i:], here)
		}
	}
	for _, words := range directives {
		for i := range words {
			take(words[i:], anywhere)
		}
	}
	return uses
}
