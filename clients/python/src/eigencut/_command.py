"""Runs the eigencut program, where there is no server."""

import contextlib
import functools
import importlib.metadata
import json
import os
import shutil
import subprocess
from pathlib import Path

import pyarrow as pa

from ._problems import Document, Problem, problem_of, refusal
from ._upload import Upload

_NAME = "eigencut.exe" if os.name == "nt" else "eigencut"

# The command's flags that would send the answer elsewhere.
_NO_OPTIONS = {"output", "report", "quiet", "server", "format", "help", "communities_to", "embedding_to", "changes_to"}


def find_program() -> str:
    program = os.environ.get("EIGENCUT_BINARY") or _installed_program() or shutil.which(_NAME)
    if program is None:
        raise FileNotFoundError(
            "the eigencut program was not found: install the wheel, set EIGENCUT_BINARY, or give url"
        )
    return program


@functools.cache
def _installed_program() -> str | None:
    """Finds the wheel's own, also where its environment is not active."""
    places = [Path(__file__).parents[1] / "bin" / _NAME]  # pip install --target
    with contextlib.suppress(importlib.metadata.PackageNotFoundError):
        places[:0] = [Path(file.locate()) for file in importlib.metadata.files("eigencut") or [] if file.name == _NAME]
    return next((str(place) for place in places if place.is_file()), None)


def run(upload: Upload, previous: Path | None, folder: Path) -> tuple[pa.Table, Document]:
    """Returns the labels and the job."""
    for name in _NO_OPTIONS & upload.options.keys():
        raise refusal("unknown_option", f'"{name}" is not an option of cluster, which returns a frame')
    labels, report = folder / "labels.arrow", folder / "report.json"
    flags = {"report": report, "output": labels, "quiet": "true", **upload.options}
    if previous is not None:
        flags["previous"] = previous
    command = [
        find_program(),
        "cluster",
        *(f"--{name}={value}" for name, value in flags.items()),
        *map(str, upload.files),
    ]
    process = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if not report.exists():
        detail = f"eigencut ended with status {process.returncode}. {process.stderr.decode(errors='replace')}"
        raise Problem({"code": "command_failed", "detail": detail.strip()})
    document = json.loads(report.read_bytes())
    if process.returncode != 0:
        raise problem_of(document)
    return pa.ipc.open_file(labels.read_bytes()).read_all(), document
