package cluster

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/spf13/pflag"

	"github.com/eigencut/eigencut/cmd/internal/server"
	"github.com/eigencut/eigencut/internal/options"
)

// standardStream names standard input or output in place of a file.
const standardStream = "-"

// sideTables are a job's tables beside its labels, by the last word of their routes. Each has a flag --NAME_to.
var sideTables = []struct{ name, help string }{
	{"communities", "Also write a table of the communities to this `FILE`."},
	{"changes", "With --previous, also write what became of each community to this `FILE`."},
	{"embedding", "Also write the spectral coordinates to this `FILE`. It implies --embedding."},
}

type arguments struct {
	inputs      []string
	output      string
	sideOutputs map[string]string // by table
	report      string
	server      string
	memoryLimit server.ByteSize
	quiet       bool

	// values are the options as the service will read them.
	values options.Values
	// The options as they were typed: those that go with the graph, and those that go with a download.
	submit, download url.Values
}

const usage = `Usage: eigencut cluster FILE... [flags]

Writes the community of each node. The file's content decides how it is read, and - is standard input.
Several files, or a folder, are the parts of one Parquet data set.

  eigencut cluster edges.csv
  eigencut cluster edges.csv --k=4 -o labels.parquet
  eigencut cluster today.csv --previous=labels.parquet -o labels.parquet

`

// parse returns pflag.ErrHelp once it has written the help. After another error, it has set what came before the fault.
func (a *arguments) parse(args []string, help io.Writer) error {
	a.values.Use = options.Command
	a.submit, a.download, a.sideOutputs = url.Values{}, url.Values{}, map[string]string{}
	flags := a.flagSet()
	flags.Usage = func() { fmt.Fprint(help, usage, flags.FlagUsagesWrapped(120)) }

	err := flags.Parse(args)
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() == "" {
		if _, advice := a.values.Lookup(underscored(unknown.GetSpecifiedName())); advice != nil {
			return advice
		}
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return invalid.Unwrap()
	}
	if err != nil {
		return err
	}
	a.inputs = flags.Args()
	if a.sideOutputs["embedding"] != "" {
		if err := flags.Set("embedding", "true"); err != nil {
			return errors.Unwrap(err)
		}
	}
	return a.check()
}

func underscored(name string) string { return strings.ReplaceAll(name, "-", "_") }

func (a *arguments) flagSet() *pflag.FlagSet {
	flags := pflag.NewFlagSet("cluster", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(underscored(name))
	})

	flags.StringVarP(&a.output, "output", "o", standardStream, "The `FILE` of the labels. Its extension picks the format.")
	for _, side := range sideTables {
		flags.Func(side.name+"_to", side.help, func(path string) error {
			a.sideOutputs[side.name] = path
			return nil
		})
	}
	flags.StringVar(&a.report, "report", "", "Write the job with its figures, or else the problem, to this `FILE` as JSON.")
	flags.BoolVarP(&a.quiet, "quiet", "q", false, "Show no progress, summary or notes.")
	flags.Func("memory_limit", "Refuse work that needs more than this `SIZE`, such as 4GiB. The default is most of the machine's.",
		func(text string) error { return a.memoryLimit.UnmarshalText([]byte(text)) })
	flags.StringVar(&a.server, "server", "", "Send the work to the service at this `URL`, with the token in EIGENCUT_TOKEN.")
	flags.Func("name", "With --server, keep the job as a run of the series of this `NAME`.", func(name string) error {
		a.submit.Add("name", name)
		return nil
	})
	for _, option := range options.For(options.Command) {
		a.addOption(flags, option)
	}
	return flags
}

func (a *arguments) addOption(flags *pflag.FlagSet, option options.Option) {
	query := a.download
	if option.Uses&options.Submit != 0 {
		query = a.submit
	}
	set := func(text string) error {
		query.Add(option.Name, text)
		return a.values.Set(option.Name, text)
	}
	switch {
	case option.Switch:
		flags.BoolFunc(option.Name, option.Help, set)
	case len(option.Name) == 1:
		flags.FuncP(option.Name, option.Name, option.Help, set)
	default:
		flags.Func(option.Name, option.Help, set)
	}
}

func (a *arguments) check() error {
	if a.output == "" {
		return errors.New("--output is empty: name a file, or leave it out for standard output")
	}
	if a.sideOutputs["changes"] != "" && a.values.Previous == "" {
		return errors.New("--changes-to compares with an earlier run: give its labels as --previous")
	}
	if a.server == "" {
		if a.keepsJob() {
			return errors.New("--name keeps a job on a server, so it needs --server: without one, give the last run's labels as --previous")
		}
		return server.CheckMemoryLimit(a.memoryLimit)
	}
	address, err := url.Parse(a.server)
	switch {
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return errors.New("--server must be a URL such as http://localhost:8080")
	case a.memoryLimit != 0:
		return errors.New("--memory-limit has no effect with --server: leave it out")
	}
	return nil
}

func (a *arguments) keepsJob() bool { return a.submit.Has("name") }
