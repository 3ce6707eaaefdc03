#!/usr/bin/env bash
# Builds release archives, Python wheels and their checksums, in dist/ or $DIST. python3 must have hatchling.
#   deploy/release.sh v0.1.0 [os/arch ...]
set -euo pipefail

version=${1:?usage: deploy/release.sh VERSION [os/arch ...]}
shift
(($#)) || set -- {linux,darwin,windows}/{amd64,arm64}

cd "$(dirname "$0")/.."
mkdir -p "${DIST:=dist}"
dist=$(cd "$DIST" && pwd)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

files=()
for target; do
	export GOOS=${target%/*} GOARCH=${target#*/} CGO_ENABLED=0
	name=eigencut_${version}_${GOOS}_${GOARCH}
	mkdir "$stage/$name"
	go build -trimpath -ldflags "-s -w -X main.version=$version" -o "$stage/$name/eigencut$(go env GOEXE)" ./cmd/eigencut
	cp -R LICENSE README.md openapi.yaml docs "$stage/$name"
	if [[ $GOOS == windows ]]; then
		archive=$name.zip
		rm -f "$dist/$archive"
		(cd "$stage" && zip -qr "$dist/$archive" "$name")
	else
		archive=$name.tar.gz
		tar -czf "$dist/$archive" -C "$stage" "$name"
	fi
	(cd clients/python && EIGENCUT_VERSION=$version python3 -m hatchling build --target wheel --directory "$stage/wheel" >&2)
	wheel=$(ls "$stage/wheel")
	mv "$stage/wheel/$wheel" "$dist"
	files+=("$archive" "$wheel")
	printf '%s\n' "$dist/$archive" "$dist/$wheel"
done
(cd "$dist" && shasum -a 256 "${files[@]}" >SHA256SUMS)
