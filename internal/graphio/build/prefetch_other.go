//go:build !(amd64 || arm64) || purego

package build

import "unsafe"

func prefetch(unsafe.Pointer) {}
