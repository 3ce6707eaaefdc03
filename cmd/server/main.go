// Command server runs the eigencut service. Its --help lists the flags.
package main

import (
	"os"

	"github.com/eigencut/eigencut/cmd/internal/server"
)

// version is set by the linker in a release.
var version string

func main() { server.Main("eigencut", server.Version(version), os.Args[1:]) }
