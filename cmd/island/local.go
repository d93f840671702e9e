package main

import (
	"cmp"
	"context"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/worker"
)

// localCommand is how a coordinator starts an island on its own machine.
func localCommand() *cobra.Command {
	command := &cobra.Command{
		Use:    "local",
		Short:  "List the devices for the coordinator that started this process, and work on its run",
		Args:   cobra.NoArgs,
		Hidden: true,
	}
	selector := deviceFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		ctx, assignments := listenToCoordinator(command.Context(), os.Stdin)
		devices, err := clgpu.Devices()
		if err != nil {
			return err
		}
		if err := sendListing(devices, *selector); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case a := <-assignments:
			if err := redirectOutput(a.Log); err != nil {
				return fmt.Errorf("open the log: %w", err)
			}
			return worker.Join(ctx, worker.Config{
				Access: a.Access, Run: a.Run, Slot: &a.Slot, Planned: true, Local: !a.Guest, AllowCommand: a.AllowCommand,
				Cores: a.Cores, Device: devices[a.Device],
				Patience: defaultPatience, Advertise: a.Advertise, Joined: new(atomic.Bool), Log: cli.NewLog(os.Stderr),
			})
		}
	}
	return command
}

// listenToCoordinator reads the island's assignment from a pipe, and ends the context when
// that closes. The kernel closes it however the coordinator dies, and then the island exits.
func listenToCoordinator(ctx context.Context, pipe io.Reader) (context.Context, <-chan grid.Assignment) {
	ctx, cancel := context.WithCancelCause(ctx)
	assignments, parent := make(chan grid.Assignment, 1), os.Getppid()
	go func() {
		var a grid.Assignment
		if err := gob.NewDecoder(pipe).Decode(&a); err == nil {
			assignments <- a
			_, _ = io.Copy(io.Discard, pipe) // Either way it has ended.
		}
		cancel(cli.Interrupted{Signal: syscall.SIGTERM})
		for os.Getppid() == parent {
			time.Sleep(20 * time.Millisecond)
		}
		os.Exit(cli.Failed)
	}()
	return ctx, assignments
}

func sendListing(devices []clgpu.Device, selector string) error {
	chosen, err := clgpu.Select(devices, selector)
	if err != nil {
		return refuseUnmatched(err)
	}
	cpus, _ := clgpu.Select(devices, "cpu") // There may be none.
	describe := func(devices []clgpu.Device) (described []grid.Device) {
		for _, d := range devices {
			described = append(described, grid.Device{Index: d.Index, Name: d.Name, GPU: d.GPU})
		}
		return described
	}
	pipe := os.NewFile(grid.ListingDescriptor, "the pipe to the coordinator")
	defer pipe.Close()
	return json.NewEncoder(pipe).Encode(grid.Listing{Chosen: describe(chosen), CPUs: describe(cpus), Advice: clgpu.Advice(devices)})
}

// redirectOutput adds all that the process prints to a file, a driver's messages and a crash dump too.
func redirectOutput(path string) error {
	if path == "" {
		return nil
	}
	log, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer log.Close()
	return cmp.Or(unix.Dup2(int(log.Fd()), unix.Stdout), unix.Dup2(int(log.Fd()), unix.Stderr))
}
