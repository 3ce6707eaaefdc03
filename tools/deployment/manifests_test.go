package deployment

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/compose-spec/compose-go/v2/cli"
	"github.com/compose-spec/compose-go/v2/types"
	apps "k8s.io/api/apps/v1"
	autoscaling "k8s.io/api/autoscaling/v2"
	core "k8s.io/api/core/v1"
	policy "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
)

// startAsDeployed runs eigencut with a container's variables and arguments, moved to loopback and to this
// machine's files and NATS. It returns the URL of its metrics and probes.
func startAsDeployed(t *testing.T, nats *natsCluster, variables map[string]string, arguments []string) string {
	t.Helper()
	help, dir := run(t, "", eigencut(t), "--help"), t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "tokens"), []byte("blue 0123456789abcdef0123456789abcdef\n"), 0o600))
	local := map[string]string{
		"EIGENCUT_METRICS_LISTEN": "127.0.0.1:0", "EIGENCUT_DATA_DIR": dir, "EIGENCUT_NATS_URL": strings.TrimPrefix(nats.flag, "--nats-url="),
	}
	command := []string{"env"}
	for name, value := range variables {
		if !strings.Contains(help, "$"+name+")") {
			t.Errorf("eigencut does not read %s", name)
		}
		if moved, ok := local[name]; ok {
			value = moved
		}
		command = append(command, name+"="+value)
	}
	command = append(command, eigencut(t))
	for _, argument := range arguments {
		command = append(command, strings.Replace(argument, "/etc/eigencut", dir, 1))
	}
	return startNode(t, command...).await(`"msg":"serving metrics","url":"([^"]+)"`)
}

func expectOK(t *testing.T, url string) {
	t.Helper()
	eventually(t, func() error {
		_, err := fetch(http.MethodGet, url, nil)
		return err
	})
}

func TestManifests(t *testing.T) {
	nats := startNATS(t)
	for _, file := range []string{"compose.yaml", "compose.cluster.yaml"} {
		t.Run(file, func(t *testing.T) { checkCompose(t, nats, filepath.Join(root, "deploy", file)) })
	}
	t.Run("kubernetes", func(t *testing.T) { checkKubernetes(t, nats) })
}

// checkCompose uses Compose's own loader, which holds a file to the specification's schema.
func checkCompose(t *testing.T, nats *natsCluster, file string) {
	options, err := cli.NewProjectOptions([]string{file}, cli.WithEnv([]string{"NATS_PASSWORD=0nly4tests"}), cli.WithProfiles([]string{"*"}))
	must(t, err)
	project, err := options.LoadProject(t.Context())
	must(t, err)
	for name, service := range project.Services {
		for _, port := range service.Ports {
			if port.HostIP != "127.0.0.1" {
				t.Errorf("%s publishes port %s beyond loopback", name, port.Published)
			}
		}
		if len(service.Ports) > 0 && service.Build == nil && len(service.Profiles) == 0 {
			t.Errorf("%s checks no Host, and is published by default", name)
		}
		for _, volume := range service.Volumes {
			if _, err := os.Stat(volume.Source); err != nil && volume.Type == types.VolumeTypeBind {
				t.Errorf("%s: %v", name, err)
			}
		}
		if service.Build != nil {
			_, err := os.Stat(filepath.Join(service.Build.Context, service.Build.Dockerfile))
			must(t, err)
			expectOK(t, startAsDeployed(t, nats, service.Environment.ToMapping(), service.Command)+"/readyz")
		}
	}
}

// checkKubernetes decodes what Kustomize builds into the API's own types, refusing unknown fields.
func checkKubernetes(t *testing.T, nats *natsCluster) {
	built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), filepath.Join(root, "deploy/kubernetes"))
	must(t, err)
	scheme := runtime.NewScheme()
	must(t, errors.Join(apps.AddToScheme(scheme), autoscaling.AddToScheme(scheme), core.AddToScheme(scheme), policy.AddToScheme(scheme)))
	decoder := serializer.NewCodecFactory(scheme, serializer.EnableStrict).UniversalDeserializer()
	variables := map[string]string{"EIGENCUT_NATS_URL": "from the secret"}
	var containers []core.Container
	for _, manifest := range built.Resources() {
		object, _, err := decoder.Decode([]byte(manifest.MustYaml()), nil, nil)
		must(t, err)
		switch object := object.(type) {
		case *core.ConfigMap:
			for name, value := range object.Data {
				variables[name] = value
			}
		case *apps.Deployment:
			containers = append(containers, object.Spec.Template.Spec.Containers...)
		}
	}
	// NATS's Helm chart gives a server 10Gi by default, and NATS needs twice the store's limit.
	limit, err := resource.ParseQuantity(strings.TrimSuffix(variables["EIGENCUT_STORE_LIMIT"], "B"))
	if err != nil || 2*limit.Value() > 10<<30 {
		t.Errorf("the store's limit is %v, %v", &limit, err)
	}
	if len(containers) != 2 {
		t.Fatalf("found %d containers, want an API node and a worker", len(containers))
	}
	for _, container := range containers {
		url := startAsDeployed(t, nats, variables, container.Args)
		for _, probe := range []*core.Probe{container.StartupProbe, container.LivenessProbe, container.ReadinessProbe} {
			if !slices.Contains(container.Ports, core.ContainerPort{Name: probe.HTTPGet.Port.String(), ContainerPort: 9100}) {
				t.Errorf("the probe of %s is not on the metrics port", probe.HTTPGet.Path)
			}
			expectOK(t, url+probe.HTTPGet.Path)
		}
	}
}
