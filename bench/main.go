// Command bench builds the server, starts it on loopback, and times its features through HTTP on
// fresh planted graphs. It prints a Markdown table, and exits with 1 if a request failed.
//
//	go run ./bench
//	go run ./bench -features 'method|input/csv' -edges 1e7
//	go run ./bench -scaling -plot scaling.svg
package main

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"
)

type config struct {
	features         *regexp.Regexp
	edges            []int
	seed             uint64
	repeats          int
	scaling          bool
	tags             string
	plot, peers, dir string
}

func parseFlags() config {
	c := config{features: regexp.MustCompile("")}
	flag.Func("features", "time only the features whose names match this `regexp`", func(text string) (err error) {
		c.features, err = regexp.Compile(text)
		return err
	})
	flag.Func("edges", "the graphs' `sizes` (default 1e5,2e6; with -scaling, 1e4 to 1e8)", func(text string) error {
		for field := range strings.SplitSeq(text, ",") {
			edges, err := strconv.ParseFloat(field, 64)
			if err != nil || !(edges >= 1e4 && edges <= 1e10) {
				return fmt.Errorf("%q is not a number from 1e4 to 1e10", field)
			}
			c.edges = append(c.edges, int(edges))
		}
		return nil
	})
	flag.Uint64Var(&c.seed, "seed", uint64(rand.Uint32()), "the graphs' seed, fresh for each run")
	flag.IntVar(&c.repeats, "repeats", 3, "runs of each measurement, of which the median counts")
	flag.StringVar(&c.tags, "tags", "", "build tags for the server, such as purego")
	flag.BoolVar(&c.scaling, "scaling", false, "measure time and peak memory against size instead (Linux only)")
	flag.StringVar(&c.plot, "plot", "", "with -scaling, draw time against size in this SVG or PNG `file`")
	flag.StringVar(&c.peers, "peers", "", "with -plot, add the times in this CSV `file`, whose header is peer,edges,seconds")
	flag.StringVar(&c.dir, "keep", "", "with -scaling, leave the edge lists in this `directory`, to time peers on")
	flag.Parse()
	c.repeats = max(c.repeats, 1)
	if c.edges == nil {
		if c.edges = []int{1e5, 2e6}; c.scaling {
			c.edges = []int{1e4, 1e5, 1e6, 1e7, 1e8}
		}
	}
	return c
}

func run(c config) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	scratch, err := os.MkdirTemp("", "eigencut-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	binary, err := build(ctx, scratch, c.tags)
	if err != nil {
		return err
	}
	fmt.Printf("Seed %d, median of %d; %s on %s/%s with %d threads. The client shares the machine.\n\n",
		c.seed, c.repeats, runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0))
	if c.scaling {
		return timeSizes(ctx, c, binary, scratch)
	}
	return timeFeatures(ctx, c, binary, scratch)
}

func main() {
	if err := run(parseFlags()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}
