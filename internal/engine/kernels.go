package engine

import (
	"embed"
	"fmt"
)

// Kernels joins the named files of an engine's folder kernels/, so that a compiler's messages name each.
func Kernels(files embed.FS, names ...string) (source string) {
	for _, name := range names {
		file, _ := files.ReadFile("kernels/" + name + ".cl") // Embedded, so there.
		source += fmt.Sprintf("\n#line 1 %q\n%s", name+".cl", file)
	}
	return source
}
