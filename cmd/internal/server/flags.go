package server

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/alecthomas/kong"
	"github.com/dustin/go-humanize"
	"go.uber.org/zap/zapcore"

	"github.com/eigencut/eigencut/api/transport"
	"github.com/eigencut/eigencut/internal/options"
	"github.com/eigencut/eigencut/internal/service"
)

type flags struct {
	Listen        string   `group:"Access" default:"127.0.0.1:8080" help:"Address to serve on. Beyond loopback it needs --token-file or --no-auth."`
	MetricsListen string   `group:"Access" placeholder:"ADDRESS" help:"Serve /metrics and the probes here, without tokens or TLS, and not /metrics on --listen."`
	TokenFile     string   `group:"Access" placeholder:"FILE" help:"Bearer tokens, one a line after its tenant's name and a space."`
	Operator      []string `group:"Access" placeholder:"TENANT" help:"Tenants of --token-file that may read /metrics on --listen."`
	NoAuth        bool     `group:"Access" help:"Serve beyond loopback without tokens."`
	AllowHost     []string `group:"Access" placeholder:"NAME" help:"More Host names to answer to without tokens, as behind a proxy. * stands for all."`
	TLSCert       string   `group:"Access" and:"tls" placeholder:"FILE" help:"Certificate chain in PEM, to serve HTTPS."`
	TLSKey        string   `group:"Access" and:"tls" placeholder:"FILE" help:"Its private key."`

	Workers     uint16     `group:"Limits" placeholder:"N" help:"Jobs that run at once. The default follows the number of processors."`
	QueueLimit  uint32     `group:"Limits" placeholder:"N" help:"Jobs that may wait."`
	MemoryLimit ByteSize   `group:"Limits" placeholder:"SIZE" help:"Memory for the whole process, such as 4GiB. The default is the cgroup's limit, or most of the machine's."`
	StoreLimit  ByteSize   `group:"Limits" placeholder:"SIZE" help:"Room for kept graphs and results. The default follows --memory-limit."`
	DefaultTTL  timeToLive `group:"Limits" default:"48h" help:"How long jobs and graphs are kept, where a request does not say."`

	DataDir      string       `group:"Store" xor:"store" placeholder:"DIR" help:"Keep jobs and graphs here, across restarts. Without this or --nats-url they are in memory."`
	NATSURL      string       `group:"Store" xor:"store" name:"nats-url" placeholder:"URL" help:"Keep them in this NATS JetStream cluster, shared with other nodes."`
	NATSCreds    string       `group:"Store" placeholder:"FILE" help:"NATS credentials."`
	NATSCA       string       `group:"Store" name:"nats-ca" placeholder:"FILE" help:"The authority that signed the NATS servers' certificates."`
	NATSCert     string       `group:"Store" and:"nats" placeholder:"FILE" help:"A client certificate for NATS."`
	NATSKey      string       `group:"Store" and:"nats" placeholder:"FILE" help:"Its private key."`
	NATSReplicas uint8        `group:"Store" placeholder:"N" help:"Copies of the data. The default is 3 in a cluster, and otherwise 1."`
	Role         service.Role `group:"Store" enum:"all,api,worker" default:"all" help:"With --nats-url, what this node does: ${enum}."`

	ShutdownTimeout time.Duration    `default:"25s" help:"How long requests and jobs get to finish after SIGTERM."`
	LogLevel        zapcore.Level    `default:"info" help:"debug, info, warn or error. Requests are logged at info."`
	LogFormat       string           `enum:"json,console" default:"json" help:"json or console."`
	HealthCheck     bool             `env:"-" help:"Ask the server on --listen whether it is ready, and exit with 0 or 1."`
	Version         kong.VersionFlag `env:"-" help:"Print the version, and exit."`
}

func newParser(f *flags, name, version string) *kong.Kong {
	return kong.Must(f, kong.Name(name), kong.Description("Finds the communities of graphs, over HTTP."),
		kong.DefaultEnvars("EIGENCUT"), kong.Vars{"version": "eigencut " + version})
}

// Validate is called by the parser.
func (f *flags) Validate() error {
	switch {
	case f.TokenFile != "" && f.NoAuth:
		return errors.New("--token-file and --no-auth contradict each other: give one")
	case f.Role != "" && f.Role != service.All && f.NATSURL == "":
		return fmt.Errorf("--role=%s needs --nats-url, through which it meets the other nodes", f.Role)
	case f.NATSURL == "" && (f.NATSCreds+f.NATSCA+f.NATSCert != "" || f.NATSReplicas != 0):
		return errors.New("the other --nats flags need --nats-url")
	case f.Listen == "":
		return errors.New("--listen is empty: give an address, such as 127.0.0.1:8080")
	}
	return CheckMemoryLimit(f.MemoryLimit)
}

// CheckMemoryLimit refuses a limit that the program alone would pass. 0 stands for the default.
func CheckMemoryLimit(limit ByteSize) error {
	const least = 64 << 20
	if limit != 0 && limit < least {
		return fmt.Errorf("--memory-limit is %d bytes, and eigencut needs at least 64MiB", limit)
	}
	return nil
}

func (f *flags) tokens() (transport.Tokens, error) {
	if f.TokenFile == "" {
		return nil, nil
	}
	text, err := os.ReadFile(f.TokenFile)
	if err != nil {
		return nil, fmt.Errorf("--token-file: %w", err)
	}
	tokens, err := transport.ParseTokens(string(text))
	if err != nil {
		return nil, fmt.Errorf("--token-file %s: %w", f.TokenFile, err)
	}
	return tokens, nil
}

// A ByteSize is written as 512MiB, 4GB or a number of bytes.
type ByteSize int64

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *ByteSize) UnmarshalText(text []byte) error {
	size, err := humanize.ParseBytes(string(text))
	// humanize drops commas, and so would take 1,5GB for 15GB.
	if err != nil || size < 1 || size > 1<<60 || bytes.ContainsRune(text, ',') {
		return fmt.Errorf("%q is not a size such as 512MiB or 4GB", text)
	}
	*s = ByteSize(size)
	return nil
}

// A timeToLive is written as the ttl option is.
type timeToLive time.Duration

func (t *timeToLive) UnmarshalText(text []byte) error {
	value, err := options.ParseTTL(string(text))
	if err != nil {
		return fmt.Errorf("%q must be %w", text, err)
	}
	*t = timeToLive(value)
	return nil
}
