package clgpu

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

const poclPlatform = "Portable Computing Language"

// driverCache is the folder in which a driver keeps what it has compiled. Processes that share
// it take turns through lock files inside it, so that one compiles and the others find the result.
//
// The locks only save time. Wherever they cannot be had, each process compiles for itself.
type driverCache struct {
	folder   string        // empty if the driver has no cache that Skerry knows of
	patience time.Duration // how long to wait for another process, which may be frozen
	sweeps   bool          // the folder is PoCL's own, and not one that the user has named and may keep other files in
}

// cacheOf finds the folder as each driver does.
func cacheOf(d Device) driverCache {
	c := driverCache{patience: 10 * time.Second}
	switch {
	case d.Platform == poclPlatform && os.Getenv("POCL_KERNEL_CACHE") != "0":
		c.folder = cmp.Or(os.Getenv("POCL_CACHE_DIR"), under(os.UserCacheDir, "pocl/kcache"))
		c.sweeps = os.Getenv("POCL_CACHE_DIR") == ""
	case d.Platform == "NVIDIA CUDA" && os.Getenv("CUDA_CACHE_DISABLE") != "1":
		c.folder = cmp.Or(os.Getenv("CUDA_CACHE_PATH"), under(os.UserHomeDir, ".nv/ComputeCache"))
	}
	return c
}

// under returns a path in one of the user's folders, or "" if the user has no such folder.
func under(folder func() (string, error), path string) string {
	root, err := folder()
	if err != nil {
		return ""
	}
	return filepath.Join(root, path)
}

// programKey identifies a program's text on one kind of device.
type programKey [sha256.Size]byte

func keyOf(d Device, source string) programKey {
	return sha256.Sum256([]byte(d.Name + "\n" + source))
}

// inTurn calls compile, which has the driver do one step of compiling a program. If another
// process is at the same step, it first waits for that one.
//
// A lock file is named by the step and one byte of the key, so their number is bounded. It holds
// the key of the last program that got through the step. That one needs no lock, so processes
// that all find it in the cache do not queue.
func (c driverCache) inTurn(key programKey, step string, compile func() error) error {
	locks, ok := c.lockFolder()
	if !ok {
		return compile()
	}
	lock := flock.New(filepath.Join(locks, fmt.Sprintf("%02x-%s", key[0], step)))
	isDone := func() bool {
		last, _ := os.ReadFile(lock.Path()) // It is missing at first.
		return bytes.Equal(last, key[:])
	}
	for deadline := time.Now().Add(c.patience); !isDone() && time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		locked, err := lock.TryLock()
		if locked || err != nil {
			break
		}
	}
	defer lock.Close()
	if lock.Locked() {
		c.removeLeftovers()
	}
	err := compile()
	if err == nil && !isDone() {
		_ = os.WriteFile(lock.Path(), key[:], 0o600) // Without it, the next process takes the lock.
	}
	return err
}

// lockFolder makes the folder of the lock files. It reports whether that is there, and this user's alone.
func (c driverCache) lockFolder() (path string, ok bool) {
	if c.folder == "" {
		return "", false
	}
	path = filepath.Join(c.folder, "skerry-locks")
	_ = os.MkdirAll(path, 0o700) // Lstat tells.
	info, err := os.Lstat(path)
	return path, err == nil && info.IsDir() && info.Mode().Perm()&0o022 == 0 && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}

// removeLeftovers deletes PoCL's old temporary files. It leaves an empty one at every start, and
// up to a megabyte if the process ends during a build, as it does when the answer comes first.
func (c driverCache) removeLeftovers() {
	if !c.sweeps {
		return
	}
	entries, _ := os.ReadDir(c.folder) // With no folder there are none.
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), "tempfile_") {
			continue
		}
		info, err := entry.Info()
		if err == nil && info.Mode().IsRegular() && time.Since(info.ModTime()) > time.Hour {
			_ = os.Remove(filepath.Join(c.folder, entry.Name())) // Another process may have been quicker.
		}
	}
}
