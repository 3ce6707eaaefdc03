"""Builds the eigencut program into the wheel, for the platform that GOOS and GOARCH name."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.builders.wheel import WheelBuilderConfig

# deploy/release.sh sets this to the release's name, such as v0.1.0.
RELEASE = os.environ.get("EIGENCUT_VERSION", "")
VERSION = RELEASE.removeprefix("v") or "0.0.0.dev0"

# The program is linked statically, so one Linux wheel serves glibc and musl. Go 1.26 needs macOS 12.
PLATFORMS = {
    "linux/amd64": "manylinux2014_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux2014_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_12_0_x86_64",
    "darwin/arm64": "macosx_12_0_arm64",
    "windows/amd64": "win_amd64",
    "windows/arm64": "win_arm64",
}


class ProgramHook(BuildHookInterface[WheelBuilderConfig]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        module = Path(self.root).parents[1]
        if not (module / "go.mod").exists() or shutil.which("go") is None:
            raise RuntimeError("building eigencut needs Go and the whole repository: install Go, or install a wheel")
        system, processor = subprocess.check_output(["go", "env", "GOOS", "GOARCH"], cwd=module, text=True).split()
        name = "eigencut.exe" if system == "windows" else "eigencut"
        self.stage = tempfile.TemporaryDirectory()
        program = os.path.join(self.stage.name, name)
        linking = f"-ldflags=-s -w -X main.version={RELEASE}"
        subprocess.run(
            ["go", "build", "-trimpath", linking, "-o", program, "./cmd/eigencut"],
            cwd=module,
            env={**os.environ, "CGO_ENABLED": "0"},
            check=True,
        )
        build_data["shared_scripts"] = {program: name}
        build_data["extra_metadata"] = {str(module / "LICENSE"): "LICENSE"}
        build_data["pure_python"] = False
        if platform := PLATFORMS.get(f"{system}/{processor}"):
            build_data["tag"] = f"py3-none-{platform}"
        else:
            build_data["infer_tag"] = True

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.stage.cleanup()
