//go:build long

package deployment

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

const version = "v0.0.1"

func exampleEdges(t *testing.T) string {
	path, err := filepath.Abs(filepath.Join(root, "examples/edges.csv"))
	must(t, err)
	return path
}

// expectPythonPackage installs the package in a new environment, which is never activated.
// The libraries that it needs are those of python3, so the test needs no registry.
func expectPythonPackage(t *testing.T, source ...string) {
	t.Helper()
	dir := t.TempDir()
	python := filepath.Join(dir, "bin/python")
	run(t, dir, "python3", "-m", "venv", "--system-site-packages", "--without-pip", ".")
	run(t, dir, append([]string{python, "-m", "pip", "install", "--no-index", "--no-build-isolation"}, source...)...)
	const program = "import sys, eigencut, pandas; print(eigencut.cluster(pandas.read_csv(sys.argv[1])).attrs['sizes'])"
	if sizes := run(t, dir, "env", "--ignore-environment", python, "-c", program, exampleEdges(t)); sizes != "[8, 8]" {
		t.Errorf("the communities' sizes are %s", sizes)
	}
}

// expectReadmeExample runs the command, and the README's first block of requests from an empty directory.
func expectReadmeExample(t *testing.T, binary string) {
	t.Helper()
	if got := run(t, "", binary, "--version"); got != "eigencut "+version {
		t.Errorf("--version gives %q", got)
	}
	dir := t.TempDir()
	if labels := run(t, dir, binary, "cluster", exampleEdges(t)); !strings.HasPrefix(labels, "node,community") {
		t.Errorf("the command gives %s", labels)
	}
	n := startNode(t, "env", "--chdir="+dir, binary)
	usual := regexp.MustCompile(`(http://)?(localhost|127\.0\.0\.1):8080`)
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(read(t, filepath.Join(root, "README.md")), -1) {
		requests := regexp.MustCompile(`(?m)^(go|git|cd|pip|eigencut) .*`).ReplaceAllString(block[1], "")
		if strings.Contains(requests, "curl") && usual.MatchString(requests) {
			if answer := run(t, dir, "bash", "-euo", "pipefail", "-c", usual.ReplaceAllString(requests, *n.url.Load())); !strings.Contains(answer, "community") {
				t.Errorf("the README's example gives %s", answer)
			}
			return
		}
	}
	t.Error("the README has no example")
}

func TestReleaseArchives(t *testing.T) {
	dist := t.TempDir()
	archives := strings.Fields(run(t, root, "env", "DIST="+dist, "deploy/release.sh", version))
	run(t, dist, "shasum", "--check", "SHA256SUMS")
	for _, archive := range archives {
		switch filepath.Ext(archive) {
		case ".zip":
			run(t, dist, "unzip", "-q", archive)
		case ".gz":
			run(t, dist, "tar", "-xzf", archive)
		}
	}
	if wheels, _ := filepath.Glob(dist + "/eigencut-0.0.1-py3-none-*.whl"); len(wheels) != 6 {
		t.Errorf("the wheels are %v", wheels)
	}
	expectPythonPackage(t, "--find-links="+dist, "eigencut")
	for system, name := range map[string]string{"linux": "eigencut", "darwin": "eigencut", "windows": "eigencut.exe"} {
		for _, processor := range []string{"amd64", "arm64"} {
			binary := filepath.Join(dist, strings.Join([]string{"eigencut", version, system, processor}, "_"), name)
			if built := run(t, "", "go", "version", "-m", binary); !strings.Contains(built, "GOOS="+system) || !strings.Contains(built, "GOARCH="+processor) {
				t.Errorf("%s was built as %s", binary, built)
			}
			if system == runtime.GOOS && processor == runtime.GOARCH {
				expectReadmeExample(t, binary)
			}
		}
	}
}

// It installs the last commit, with the other modules from this machine's cache.
func TestInstallFromGit(t *testing.T) {
	const module = "github.com/eigencut/eigencut"
	dir := t.TempDir()
	run(t, root, "go", "mod", "download")
	run(t, root, "git", "clone", "--bare", "--no-tags", ".", filepath.Join(dir, "origin"))
	run(t, dir, "git", "-C", "origin", "tag", version)
	run(t, dir, "env", "GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://"+dir+"/origin.insteadOf", "GIT_CONFIG_VALUE_0=https://"+module,
		"GOPRIVATE="+module, "GOSUMDB=off", "GOPROXY=file://"+run(t, "", "go", "env", "GOMODCACHE")+"/cache/download",
		"GOMODCACHE="+dir+"/modules", "GOBIN="+dir, "CGO_ENABLED=0", "GOFLAGS=-modcacherw -trimpath",
		"go", "install", module+"/cmd/eigencut@"+version)
	expectReadmeExample(t, filepath.Join(dir, "eigencut"))
}

func TestPythonPackageFromGit(t *testing.T) {
	repository := run(t, root, "git", "rev-parse", "--show-toplevel")
	expectPythonPackage(t, "git+file://"+repository+"#subdirectory=clients/python")
}

// The base image is a stand-in made of this machine's Go, so the test needs no registry.
func TestImage(t *testing.T) {
	dir := t.TempDir()
	buildah := func(arguments ...string) []string {
		return append([]string{
			"env", "BUILDAH_ISOLATION=chroot", "buildah", "--storage-driver=vfs", "--root=" + dir + "/root", "--runroot=" + dir + "/run",
		}, arguments...)
	}
	goEnv := func(name string) string { return run(t, "", "go", "env", name) }
	run(t, root, "go", "mod", "download")
	must(t, os.Mkdir(dir+"/empty", 0o700))
	base := run(t, "", buildah("from", "scratch")...)
	for from, to := range map[string]string{
		goEnv("GOROOT"): "/usr/local/go", dir + "/empty": "/tmp", "/etc/ssl/certs/ca-certificates.crt": "/etc/ssl/certs/",
	} {
		run(t, "", buildah("copy", base, from, to)...)
	}
	run(t, "", buildah("config", "--env=PATH=/usr/local/go/bin", "--env=GOROOT=/usr/local/go", "--env=GOPROXY=off", "--env=GOPATH=/go", "--env=GOCACHE=/cache", base)...)
	run(t, "", buildah("commit", base, regexp.MustCompile(`FROM (\S+) AS build`).FindStringSubmatch(read(t, filepath.Join(root, "Dockerfile")))[1])...)
	run(t, root, buildah("bud", "--pull-never", "--format=docker", "--build-arg=VERSION="+version, "--tag=localhost/eigencut",
		"--volume="+goEnv("GOMODCACHE")+":/go/pkg/mod:ro", "--volume="+goEnv("GOCACHE")+":/cache", ".")...)

	inspect := func(field string) string {
		return run(t, "", buildah("inspect", "--type=image", "--format={{.Docker.Config."+field+"}}", "localhost/eigencut")...)
	}
	for field, want := range map[string]string{"User": "65532:65532", "Entrypoint": "[/eigencut]", "Healthcheck.Test": "[CMD /eigencut --health-check]"} {
		if got := inspect(field); got != want {
			t.Errorf("the image's %s is %s, want %s", field, got, want)
		}
	}
	container := run(t, "", buildah("from", "--pull-never", "localhost/eigencut")...)
	inside := func(arguments ...string) []string {
		return buildah(append([]string{"run", container, "--", "/eigencut"}, arguments...)...)
	}
	if got := run(t, "", inside("--version")...); got != "eigencut "+version {
		t.Errorf("--version gives %q", got)
	}
	mounted := buildah("run", "--volume="+exampleEdges(t)+":/edges.csv:ro", container, "--", "/eigencut", "cluster", "/edges.csv")
	if labels := run(t, "", mounted...); !strings.HasPrefix(labels, "node,community") {
		t.Errorf("the command gives %s", labels)
	}
	n := startNode(t, inside("--no-auth", "--data-dir=/data")...)
	defer n.end(syscall.SIGTERM) // buildah passes it on, though not the exit status
	run(t, "", inside("--health-check", "--listen="+strings.TrimPrefix(*n.url.Load(), "http://"))...)
	var l ledger
	for range 5 {
		must(t, l.request(n))
	}
	l.verify(t, n)
	_, err := fetch(http.MethodGet, *n.url.Load()+"/docs", nil)
	must(t, err)
}
