package runfolder

import (
	"io"
	"os"
	"path/filepath"
	"sync"
)

// OpenLog opens a log to add to. One that has grown large is first set aside,
// over the one set aside before.
func (f *Folder) OpenLog(name string) (*os.File, error) {
	const large = 8 << 20
	path := f.file("logs", name+".log")
	if info, err := os.Stat(path); err == nil && info.Size() > large {
		_ = os.Rename(path, path+".old") // At worst it grows on.
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
}

// LongLog is a log for a process that runs for months. It is opened again as it grows, and so set aside when it is large.
func (f *Folder) LongLog(name string) io.WriteCloser { return &longLog{folder: f, name: name} }

type longLog struct {
	folder *Folder
	name   string

	mu      sync.Mutex
	file    *os.File // nil until a write needs it
	written int      // since it was opened
}

func (l *longLog) Write(text []byte) (n int, err error) {
	const reopenAfter = 1 << 20
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file == nil || l.written > reopenAfter {
		_ = l.file.Close() // Writes are not buffered.
		l.written = 0
		if l.file, err = l.folder.OpenLog(l.name); err != nil {
			return 0, err
		}
	}
	l.written += len(text)
	return l.file.Write(text)
}

func (l *longLog) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.file.Close()
}
