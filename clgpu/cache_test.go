package clgpu

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/skerry-ea/skerry/internal/testkit"
)

// crowd has four islands compile at once, on synctest's clock. Compiling takes 3 s, or 1 s once
// the result is in the cache. It returns how many compiled in full, and when the last one ended.
func crowd(c driverCache, cached *atomic.Bool, program func(island int) string) (compiled int32, took time.Duration) {
	var islands sync.WaitGroup
	start := time.Now()
	for island := range 4 {
		islands.Go(func() {
			_ = c.inTurn(keyOf(Device{}, program(island)), "build", func() error {
				if !cached.Load() {
					atomic.AddInt32(&compiled, 1)
					time.Sleep(2 * time.Second)
					cached.Store(true)
				}
				time.Sleep(time.Second)
				return nil
			})
		})
	}
	islands.Wait()
	return compiled, time.Since(start).Round(time.Second)
}

func sameProgram(int) string { return "program" }

func TestOneIslandCompilesAndNoneQueuesForACachedProgram(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, cached := driverCache{folder: t.TempDir(), patience: time.Minute}, new(atomic.Bool)
		if compiled, took := crowd(c, cached, sameProgram); compiled != 1 || took > 5*time.Second {
			t.Errorf("cold, %d compiled in %v", compiled, took)
		}
		if compiled, took := crowd(c, cached, sameProgram); compiled != 0 || took != time.Second {
			t.Errorf("warm, %d compiled in %v", compiled, took)
		}
		if _, took := crowd(c, new(atomic.Bool), strconv.Itoa); took != 3*time.Second {
			t.Errorf("different programs took %v", took)
		}
	})
}

func TestAFailedOrFrozenCompilerHoldsNobodyForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, key := driverCache{folder: t.TempDir(), patience: time.Minute}, keyOf(Device{}, "program")
		failure := errors.New("no such function")
		if err := c.inTurn(key, "build", func() error { return failure }); !errors.Is(err, failure) {
			t.Errorf("a failure gave %v", err)
		}
		thaw := make(chan error)
		go func() { _ = c.inTurn(key, "build", func() error { return <-thaw }) }()
		synctest.Wait()
		if _, took := crowd(c, new(atomic.Bool), sameProgram); took != c.patience+3*time.Second {
			t.Errorf("behind a frozen one, the others took %v", took)
		}
		if _, took := crowd(c, new(atomic.Bool), sameProgram); took != 3*time.Second {
			t.Errorf("later ones took %v", took)
		}
		close(thaw)
	})
}

func TestEachCompilesForItselfWithoutAFolderOfItsOwn(t *testing.T) {
	for name, spoil := range map[string]func(locks string) error{
		"a file":      func(locks string) error { return os.WriteFile(locks, nil, 0o600) },
		"a link":      func(locks string) error { return os.Symlink(filepath.Dir(locks), locks) },
		"open to all": func(locks string) error { return errors.Join(os.Mkdir(locks, 0o700), os.Chmod(locks, 0o777)) },
	} {
		synctest.Test(t, func(t *testing.T) {
			c := driverCache{folder: t.TempDir(), patience: time.Minute}
			testkit.Check(t, spoil(filepath.Join(c.folder, "skerry-locks")))
			if compiled, took := crowd(c, new(atomic.Bool), sameProgram); compiled != 4 || took != 3*time.Second {
				t.Errorf("with %s, %d compiled in %v", name, compiled, took)
			}
		})
	}
}

func TestLockFilesDoNotPileUp(t *testing.T) {
	c := driverCache{folder: t.TempDir(), patience: time.Minute}
	for program := range 600 {
		testkit.Check(t, c.inTurn(keyOf(Device{}, strconv.Itoa(program)), "build", func() error { return nil }))
	}
	if n := len(testkit.Must(os.ReadDir(filepath.Join(c.folder, "skerry-locks")))); n == 0 || n > 256 {
		t.Errorf("%d lock files", n)
	}
}

func TestOnlyOldTemporaryFilesAreRemoved(t *testing.T) {
	t.Setenv("POCL_CACHE_DIR", t.TempDir())
	if cacheOf(Device{Platform: poclPlatform}).sweeps {
		t.Error("a folder that the user has named is swept")
	}
	c := driverCache{folder: t.TempDir(), patience: time.Minute, sweeps: true}
	for name, age := range map[string]time.Duration{"tempfile_old.cl": 2 * time.Hour, "tempfile_new.cl": time.Minute, "notes": 2 * time.Hour} {
		path := filepath.Join(c.folder, name)
		testkit.Check(t, errors.Join(os.WriteFile(path, nil, 0o600), os.Chtimes(path, time.Time{}, time.Now().Add(-age))))
	}
	testkit.Check(t, c.inTurn(programKey{}, "build", func() error { return nil }))
	want := []string{filepath.Join(c.folder, "notes"), filepath.Join(c.folder, "skerry-locks"), filepath.Join(c.folder, "tempfile_new.cl")}
	if left := testkit.Must(filepath.Glob(filepath.Join(c.folder, "*"))); !slices.Equal(left, want) {
		t.Errorf("%v are left", left)
	}
}

func TestABuildAndAFirstLaunchTakeTurns(t *testing.T) {
	q := open(t)
	q.cache.folder = t.TempDir()
	q.Build("test", Dialect{Bits: 32, Lanes: 1}, setSource).Kernel("set").Launch(1, 1, NewBuffer[uint32](q, 1), uint32(1))
	testkit.Check(t, q.Finish())
	for _, step := range []string{"build", "set"} {
		if locks := testkit.Must(filepath.Glob(filepath.Join(q.cache.folder, "skerry-locks", "*-"+step))); len(locks) != 1 {
			t.Errorf("%s has the locks %v", step, locks)
		}
	}
}
