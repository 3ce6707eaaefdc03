package server

import (
	"strings"
	"testing"
	"time"
)

func TestFlagsBeatTheEnvironment(t *testing.T) {
	t.Setenv("EIGENCUT_MEMORY_LIMIT", "1.5GiB")
	t.Setenv("EIGENCUT_DEFAULT_TTL", "7d")
	t.Setenv("EIGENCUT_NATS_URL", "nats://127.0.0.1")
	t.Setenv("EIGENCUT_ROLE", "worker")
	t.Setenv("EIGENCUT_WORKERS", "3")
	f, err := parse("--workers=5")
	if err != nil {
		t.Fatal(err)
	}
	if f.MemoryLimit != 3<<29 || time.Duration(f.DefaultTTL) != 7*24*time.Hour || f.Role != "worker" || f.Workers != 5 || f.Listen != "127.0.0.1:8080" {
		t.Errorf("flags = %+v", f)
	}
}

func TestBadFlagsAreExplained(t *testing.T) {
	for args, want := range map[string]string{
		"--role=api": "--nats-url", "--role=boss": "worker", "--data-dir=d --nats-url=u": "--data-dir", "--tls-cert=c": "--tls-key",
		"--token-file=t --no-auth": "give one", "--memory-limit=512": "64MiB", "--store-limit=lots": "512MiB", "--default-ttl=0": "longer than 0",
		"--nats-creds=c": "--nats-url", "--listen=": "--listen",
	} {
		if _, err := parse(strings.Fields(args)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want an error with %q", args, err, want)
		}
	}
}

func TestSizes(t *testing.T) {
	for text, want := range map[string]ByteSize{"1000": 1000, "4GB": 4e9, "4Gi": 4 << 30, "512 MiB": 512 << 20, "0.5t": 5e11, "0": 0, "-1": 0, "1e30": 0, "1,5GB": 0} {
		var got ByteSize
		if err := got.UnmarshalText([]byte(text)); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q = %d, %v; want %d", text, got, err, want)
		}
	}
}
