package clgpu

import (
	_ "embed"
	"fmt"

	"github.com/jgillich/go-opencl/cl"
)

var (
	//go:embed lanes.cl
	lanesSource string
	//go:embed random.cl
	randomSource string
	//go:embed fitness.cl
	fitnessSource string
	//go:embed crew.cl
	crewSource string
)

// Dialect is what the prelude's types mean in one program.
type Dialect struct {
	Bits  int // in a real: 32 or 64
	Lanes int // in a vector: 1, 8 or 16

	// Crew is the number of work-items, a power of two, that share an individual
	// in global memory. With 0, a work-item has its individuals to itself.
	Crew int

	// Preface is source that comes before the prelude, out of reach of its names.
	Preface string
}

// Program is compiled OpenCL C.
type Program struct {
	queue   *Queue
	program *cl.Program
}

// Build compiles the prelude and then source. Drivers cache by the text, so
// whatever differs from run to run belongs in arguments.
func (q *Queue) Build(dialect Dialect, source string) *Program {
	p := &Program{queue: q}
	space := "global"
	if dialect.Crew == 0 {
		space = "private"
	}
	source = dialect.Preface + fmt.Sprintf("#define BITS %d\n#define LANES %d\n#define CREW %d\n#define GENE_SPACE %s\n",
		dialect.Bits, dialect.Lanes, max(1, dialect.Crew), space) + lanesSource + randomSource + fitnessSource + crewSource + source
	q.try("build the kernels", func() (err error) {
		if p.program, err = q.context.CreateProgramWithSource([]string{source}); err != nil {
			return err
		}
		q.owned = append(q.owned, p.program)
		// No option may assume away NaN or infinity: better() relies on them.
		if err = p.program.BuildProgram(nil, "-w"); err != nil {
			// PoCL can fail while another process writes the same program to its cache.
			err = p.program.BuildProgram(nil, "-w")
		}
		return err
	})
	return p
}

// Kernel is a kernel of a program.
type Kernel struct {
	queue  *Queue
	name   string
	kernel *cl.Kernel
	args   map[int]any // as they were last set, which takes a microsecond each
}

// Kernel returns the named kernel.
func (p *Program) Kernel(name string) *Kernel {
	k := &Kernel{queue: p.queue, name: name, args: map[int]any{}}
	p.queue.try("find the kernel "+name, func() (err error) {
		if k.kernel, err = p.program.CreateKernel(name); err == nil {
			p.queue.owned = append(p.queue.owned, k.kernel)
		}
		return err
	})
	return k
}

// Launch queues the kernel on work-groups of the given number of work-items.
// An argument is a buffer, a uint32 or a uint64.
func (k *Kernel) Launch(groups, items int, args ...any) {
	k.queue.enqueue("launch "+k.name, func() (*cl.Event, error) {
		for i, arg := range args {
			if buffer, ok := arg.(interface{ handle() *cl.MemObject }); ok {
				arg = buffer.handle()
			}
			if k.args[i] == arg {
				continue
			}
			if err := k.kernel.SetArg(i, arg); err != nil {
				return nil, fmt.Errorf("argument %d: %w", i, err)
			}
			k.args[i] = arg
		}
		return k.queue.commands.EnqueueNDRangeKernel(k.kernel, nil, []int{groups * items}, []int{items}, nil)
	})
}
