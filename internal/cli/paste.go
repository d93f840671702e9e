package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"al.essio.dev/pkg/shellescape"
)

// Command is a line for a shell in any folder. It names the program at a path by its bare name if PATH leads to it.
func Command(program string, args ...string) string {
	name := filepath.Base(program)
	// A wheel puts a launcher for each program on PATH, so those count too: they stand beside the one that started this process.
	launcher, _ := exec.LookPath(os.Args[0]) // If there is none, nothing is found beside it.
	if onPath, err := exec.LookPath(name); err == nil && (isSameFile(onPath, program) || isSameFile(onPath, filepath.Join(filepath.Dir(launcher), name))) {
		program = name
	}
	return shellescape.QuoteCommand(slices.Concat([]string{program}, args))
}

// OwnCommand is Command for this process's program.
func OwnCommand(args ...string) string {
	program, err := os.Executable()
	if err != nil {
		program = os.Args[0]
	}
	return Command(program, args...)
}

// InFolder makes a command's line go to a folder first.
func InFolder(folder, command string) string {
	return "cd " + shellescape.Quote(Absolute(folder)) + " && " + command
}

// Absolute makes a path hold in any folder. If the working folder has been removed, it leaves the path as it is.
func Absolute(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

func isSameFile(a, b string) bool {
	first, _ := os.Stat(a) // A file that is not there is the same as no other.
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}
