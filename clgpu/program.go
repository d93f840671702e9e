package clgpu

import (
	_ "embed"
	"fmt"
	"time"

	"github.com/jgillich/go-opencl/cl"

	"github.com/skerry-ea/skerry/internal/profile"
)

var (
	//go:embed builtins.cl
	builtinsSource string
	//go:embed lanes.cl
	lanesSource string
	//go:embed elementary.cl
	elementarySource string
	//go:embed approx.cl
	approxSource string
	//go:embed random.cl
	randomSource string
	//go:embed fitness.cl
	fitnessSource string
	//go:embed subgroup.cl
	subGroupSource string
)

// Dialect is what the prelude's types mean in one program.
type Dialect struct {
	Bits  int // in a real: 32 or 64
	Lanes int // in a vector: 1, 8 or 16

	// SubGroup is the number of work-items, a power of two, that share an individual
	// in global memory, or with LocalGenes in local memory. With 0, a work-item has its individuals to itself.
	SubGroup   int
	LocalGenes bool

	// Preface is source that comes before the prelude, out of reach of its names.
	Preface string
}

// Program is compiled OpenCL C.
type Program struct {
	name    string
	key     programKey
	queue   *Queue
	program *cl.Program
}

// Build compiles the prelude and then source, under a name for a profile. Drivers cache by the text, so
// whatever differs from run to run belongs in arguments.
func (q *Queue) Build(name string, dialect Dialect, source string) *Program {
	space := "global"
	if dialect.SubGroup == 0 {
		space = "private"
	} else if dialect.LocalGenes {
		space = "local"
	}
	source = dialect.Preface + fmt.Sprintf("#define BITS %d\n#define LANES %d\n#define SUBGROUP_SIZE %d\n#define GENE_SPACE %s\n",
		dialect.Bits, dialect.Lanes, max(1, dialect.SubGroup), space) +
		builtinsSource + lanesSource + elementarySource + approxSource + randomSource + fitnessSource + subGroupSource + source
	p := &Program{name: name, key: keyOf(q.device, source), queue: q}
	q.try("build the kernels", func() (err error) {
		start := time.Now()
		defer func() { q.device.Profile.Built(profile.Build{Name: name, Source: source, Took: time.Since(start)}) }()
		if p.program, err = q.context.CreateProgramWithSource([]string{source}); err != nil {
			return err
		}
		q.owned = append(q.owned, p.program)
		return q.cache.inTurn(p.key, "build", func() error { return p.compile(dialect) })
	})
	return p
}

// No option may assume away NaN or infinity: better() relies on them.
const (
	plainOptions = "-w"
	// _OPENCL_H_ is the include guard of Clang's header, which builtins.cl then stands in for.
	leanOptions = plainOptions + " -D_OPENCL_H_ -DDECLARE_BUILTINS"
	// A user's OpenCL C may come with a second form, for vectors, which this chooses.
	prefaceOptions = plainOptions + " -DSKERRY_VECTORISE"
)

func (p *Program) compile(dialect Dialect) error {
	options := plainOptions
	if dialect.Preface != "" {
		options = prefaceOptions
	} else if p.queue.device.Platform == poclPlatform {
		options = leanOptions
	}
	err := p.program.BuildProgram(nil, options)
	if err != nil {
		// It may lack a declaration, or be no Clang. PoCL can also fail while another process writes the same program to its cache.
		err = p.program.BuildProgram(nil, plainOptions)
	}
	return err
}

// Kernel is a kernel of a program.
type Kernel struct {
	queue    *Queue
	program  *Program
	function string // its name in the source
	name     string // and in a profile or an error
	launched bool
	kernel   *cl.Kernel
	args     map[int]any // as they were last set, to skip setting them again, which takes a microsecond each
	bytes    int
}

// Kernel returns the named kernel.
func (p *Program) Kernel(name string) *Kernel {
	k := &Kernel{queue: p.queue, program: p, function: name, name: p.name + "." + name, args: map[int]any{}}
	p.queue.try("find the kernel "+name, func() (err error) {
		if k.kernel, err = p.program.CreateKernel(name); err != nil {
			return err
		}
		p.queue.owned = append(p.queue.owned, k.kernel)
		return nil
	})
	return k
}

// MaxGroupSize is the most work-items that a group of this kernel may have.
func (k *Kernel) MaxGroupSize() int {
	most := k.queue.device.MaxGroupSize
	k.queue.try("find the limits of "+k.name, func() error {
		its, err := k.kernel.WorkGroupSize(k.queue.device.handle)
		if err == nil {
			most = min(most, its)
		}
		return err
	})
	return most
}

// Moving tells a profile the least bytes that the next launch reads and writes in global memory.
func (k *Kernel) Moving(bytes int) *Kernel {
	k.bytes = bytes
	return k
}

// Launch queues the kernel on work-groups of the given number of work-items.
// An argument is a buffer, a uint32 or a uint64.
//
// The first launch waits for the kernel to end, since some drivers compile it only then.
func (k *Kernel) Launch(groups, items int, args ...any) {
	if k.launched || k.queue.err != nil {
		k.enqueue(groups, items, args)
		return
	}
	k.launched = true
	_ = k.queue.cache.inTurn(k.program.key, k.function, func() error { // The queue keeps the error.
		k.enqueue(groups, items, args)
		return k.queue.Finish()
	})
}

func (k *Kernel) enqueue(groups, items int, args []any) {
	bytes := k.bytes
	k.bytes = 0
	k.queue.enqueue("launch "+k.name, bytes, func() (*cl.Event, error) {
		for i, arg := range args {
			if buffer, ok := arg.(anyBuffer); ok {
				arg = buffer.raw().memory
			}
			if k.args[i] == arg {
				continue
			}
			if err := k.kernel.SetArg(i, arg); err != nil {
				return nil, fmt.Errorf("argument %d: %w", i, err)
			}
			k.args[i] = arg
		}
		return k.queue.forWrite().EnqueueNDRangeKernel(k.kernel, nil, []int{groups * items}, []int{items}, nil)
	})
}
