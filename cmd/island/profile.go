package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/profile"
)

func profileCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "profile [FILE]",
		Short: "Show where a device's time goes, and write out the kernels' source",
		Long: "Run a file as \"island bench\" does, and show the device's time by kernel and transfer, its idle\n" +
			"time, and how much of its memory's bandwidth each kernel needs.",
		Example: "  island profile examples/decay.yaml\n  island profile --set algorithm=ga --source kernels",
	}
	t := newTrial(command)
	folder := command.Flags().String("source", "", "folder to write each program's OpenCL C into, even if it does not compile")
	command.RunE = func(command *cobra.Command, args []string) error {
		p := new(profile.Profile)
		failure := t.run(profile.With(command.Context(), p), args)
		if err := cmp.Or(writeSources(*folder, p.Builds()), failure); err != nil {
			return err
		}
		device, err := findDevice(*t.device)
		if err != nil {
			return err
		}
		bandwidth, err := measureBandwidth(device)
		if err != nil {
			return err
		}
		fmt.Fprintf(command.OutOrStdout(), "%v\n\n", t)
		return printProfile(command.OutOrStdout(), p, bandwidth)
	}
	return command
}

func writeSources(folder string, builds []profile.Build) error {
	if folder == "" || len(builds) == 0 {
		return nil
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	for _, b := range builds {
		if err := os.WriteFile(filepath.Join(folder, b.Name+".cl"), []byte(b.Source), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// measureBandwidth returns the bytes a second that the device reads and writes in
// the fastest of some copies, each too large for a cache.
func measureBandwidth(device clgpu.Device) (best float64, err error) {
	const copies = 4
	q, words := clgpu.Open(device), int(min(device.Memory/64, 1<<26))
	defer q.Close()
	from, to := clgpu.NewBuffer[uint32](q, words), clgpu.NewBuffer[uint32](q, words)
	for range 4 {
		start := time.Now()
		for range copies {
			q.Copy(to, from)
			from, to = to, from
		}
		err = q.Finish()
		best = max(best, float64(copies*2*4*words)/time.Since(start).Seconds())
	}
	return best, err
}

func printProfile(out io.Writer, p *profile.Profile, bandwidth float64) error {
	s, table := p.Summary(), tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	share := func(d time.Duration) string {
		return fmt.Sprintf("%.3f\t%.1f%%", d.Seconds(), 100*d.Seconds()/s.Span.Seconds())
	}
	fmt.Fprintln(table, "COMMAND\tCOUNT\tSECONDS\tSHARE\tµs EACH\tGB/s\tOF BANDWIDTH")
	for _, t := range s.Totals {
		fmt.Fprintf(table, "%s\t%d\t%s\t%.1f", t.Name, t.Count, share(t.Time), 1e6*t.Time.Seconds()/float64(t.Count))
		if rate := float64(t.Bytes) / t.Time.Seconds(); t.Bytes > 0 && t.Time > 0 {
			fmt.Fprintf(table, "\t%.1f\t%.0f%%\n", rate/1e9, 100*rate/bandwidth)
		} else {
			fmt.Fprintln(table, "\t-\t-")
		}
	}
	fmt.Fprintf(table, "idle\t\t%s\n\nA large copy moves %.1f GB/s.\n", share(s.Idle), bandwidth/1e9)
	for _, b := range p.Builds() {
		fmt.Fprintf(table, "Building %s took %.2f s.\n", b.Name, b.Took.Seconds())
	}
	return table.Flush()
}
