package spec

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileBytes is the size of the largest run file. It has room for as many named variables as there may be genes.
const MaxFileBytes = 4 << 20

// Load reads a run file. Each override is "key.path=value", with a YAML value,
// and null removes a key. An error is an *Error.
func Load(path string, overrides ...string) (*Run, error) {
	text, err := readFile(path)
	if cause := (*fs.PathError)(nil); errors.As(err, &cause) {
		return nil, &Error{File: path, Message: cause.Err.Error()}
	}
	return Parse(path, text, overrides...)
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
}

// Parse is Load for a text that is already in memory. The path names the run
// and its errors, and anchors the paths in it.
func Parse(path string, text []byte, overrides ...string) (*Run, error) {
	if len(text) > MaxFileBytes {
		return nil, &Error{File: path, Message: "a run file may hold 4 MiB; put long tables in a data file or a matrix file"}
	}
	decoded, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(text))
	if err != nil || strings.ContainsRune(decoded, 0) {
		return nil, &Error{File: path, Message: "not a text file; save it in UTF-8"}
	}
	decoded = tidy(decoded)
	file := &source{name: path, lines: strings.Split(decoded, "\n")}
	root, err := readTree(file, decoded)
	if err != nil {
		return nil, err
	}
	run := &Run{origin: &origin{file: file, values: map[string]*node{}}}
	for _, override := range overrides {
		if err := set(root, override); err != nil {
			return nil, err
		}
	}
	if err := run.origin.decode(root, reflect.ValueOf(run).Elem(), ""); err != nil {
		return nil, err
	}
	run.Name = cmp.Or(run.Name, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	if err := run.anchor(filepath.Dir(path)); err != nil {
		return nil, &Error{File: path, Message: err.Error()}
	}
	return run, nil
}

// anchor makes the run's paths absolute, from the folder of its file.
func (r *Run) anchor(folder string) (err error) {
	o, _ := r.objective()
	if o.Command != nil {
		o.Folder = cmp.Or(o.Folder, ".")
	}
	if r.Simulate.Command != nil {
		r.Simulate.Folder = cmp.Or(r.Simulate.Folder, ".")
	}
	for _, path := range append(r.Files(), &o.Folder, &r.Simulate.Folder) {
		if err == nil && *path != "" && !filepath.IsAbs(*path) {
			*path, err = filepath.Abs(filepath.Join(folder, *path))
		}
	}
	return err
}

// Files points to each path in the run that names a file to read.
func (r *Run) Files() []*string {
	o, _ := r.objective()
	paths := []*string{&r.Data.File, &r.StartFrom, &o.OpenCL, &r.Simulate.OpenCL}
	for _, d := range r.Matrices() {
		paths = append(paths, &d.Matrix.File)
	}
	return slices.DeleteFunc(paths, func(path *string) bool { return *path == "" })
}

// tidy evens out white space. Text from a web page is often indented with
// no-break spaces. The YAML library deletes a tab inside a value, which would
// make 1215 of 12 and 15, and miscounts columns on a line that ends in spaces.
func tidy(text string) string {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(text), "\n")
	for i, line := range lines {
		line = strings.TrimRight(line, " \t")
		rest := strings.TrimLeft(line, " \t")
		lines[i] = line[:len(line)-len(rest)] + strings.ReplaceAll(rest, "\t", " ")
	}
	return strings.Join(lines, "\n")
}
