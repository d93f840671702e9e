package runfolder

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"
)

// lineFile is a journal: a file of JSON lines that only grows.
type lineFile struct {
	mu       sync.Mutex
	file     *os.File // nil once it is closed
	unsynced bool
}

func (f *Folder) openLines(name string) (*lineFile, error) {
	file, err := os.OpenFile(f.file(name), os.O_WRONLY|os.O_APPEND, 0)
	return &lineFile{file: file}, err
}

// Write adds whole lines. They then outlive the process, and after Sync the machine.
func (l *lineFile) Write(lines []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file == nil {
		return 0, fs.ErrClosed
	}
	l.unsynced = true
	return l.file.Write(lines)
}

// Sync waits until the disk has what was written.
func (l *lineFile) Sync() error {
	l.mu.Lock()
	file, unsynced := l.file, l.unsynced
	l.unsynced = false
	l.mu.Unlock()
	if file == nil || !unsynced {
		return nil
	}
	return file.Sync()
}

// Close ends the writing.
func (l *lineFile) Close() error {
	err := l.Sync()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file != nil {
		err, l.file = cmp.Or(err, l.file.Close()), nil
	}
	return err
}

// readLines visits the whole lines, and returns their length. A writer that was killed may have left a part of one more.
func readLines(lines *bufio.Reader, visit func(line []byte)) (length int64, err error) {
	for {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return length, nil
		} else if err != nil {
			return length, err
		}
		length += int64(len(line))
		visit(line)
	}
}
