// Command eigencut finds the communities of a graph file, or runs the service.
package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/eigencut/eigencut/cmd/internal/cluster"
	"github.com/eigencut/eigencut/cmd/internal/server"
)

// version is set by the linker in a release.
var version string

const usage = `Usage: eigencut COMMAND [flags]

Finds the communities of graphs.

Commands:
  cluster FILE   Write the community of each node in a graph file.
  serve          Run the HTTP service. This is the default command.

Run "eigencut COMMAND --help" for a command's flags, and "eigencut --version" for the version.
`

func main() {
	command, args := "serve", os.Args[1:]
	if len(args) > 0 && (!strings.HasPrefix(args[0], "-") || args[0] == "-h" || args[0] == "--help") {
		command, args = args[0], args[1:]
	}
	switch command {
	case "cluster":
		os.Exit(cluster.Main(server.Version(version), args))
	case "serve":
		server.Main("eigencut serve", server.Version(version), args)
	case "help", "-h", "--help":
		fmt.Print(usage)
	default:
		fmt.Fprintf(os.Stderr, "eigencut: %q is not a command: use \"eigencut cluster FILE\" or \"eigencut serve\"\n", command)
		os.Exit(cluster.ExitUsage)
	}
}
