//go:build (amd64 || arm64) && !purego

package build

import "unsafe"

// prefetch starts loading a cache line. Unlike a load, it does not hold up the instructions after it.
//
//go:noescape
func prefetch(address unsafe.Pointer)
