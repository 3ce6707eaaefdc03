"""A client of the HTTP service."""

import contextlib
import json
import os
import tempfile
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias
from urllib.parse import quote

import requests

from ._http import Connection
from ._inputs import Data, FilePath, prepare, prepare_previous
from ._jobs import Job, Progress
from ._options import Option, spell
from ._problems import Document, Problem
from ._upload import Frame, Origin, Upload

# Earlier labels: a frame, a file, or on a server a job, its id or "@name".
Previous: TypeAlias = "Frame | FilePath | Job | None"

# Clears away the job of a cluster call that was killed before it could delete it.
_ABANDONED_TTL = "1h"


@dataclass(frozen=True)
class StoredGraph:
    """A graph on a server, which jobs can take in place of data."""

    id: str
    info: Document = field(default_factory=dict, repr=False)
    _origin: Origin = field(default_factory=Origin, repr=False)


class Client:
    """Calls the service at a URL.

    Args:
        url: Such as "http://localhost:8080".
        token: The bearer token. The default is the variable EIGENCUT_TOKEN.
        retries: How often a request is repeated after 429, 503 or a broken connection.
        timeout: The seconds of silence after which a connection counts as broken.
    """

    def __init__(self, url: str, token: str | None = None, *, retries: int = 10, timeout: float = 300) -> None:
        self._connection = Connection(url, token or os.environ.get("EIGENCUT_TOKEN"), retries, timeout)

    def __enter__(self) -> "Client":  # noqa: PYI034  # typing.Self needs Python 3.11
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def cluster(
        self,
        data: "Data | StoredGraph",
        *,
        previous: Previous = None,
        progress: Progress | None = None,
        **options: Option,
    ) -> Frame:
        """Runs a job and returns its labels. The server keeps the job only if it has a name."""
        is_kept = options.get("name") is not None
        spelled = spell(options) if is_kept else {"ttl": _ABANDONED_TTL} | spell(options)
        job = self._submit(data, previous, None, spelled)
        try:
            return job.wait(progress=progress).labels()
        finally:
            if not is_kept:
                with contextlib.suppress(Problem, requests.RequestException):
                    job.delete()

    def submit(
        self,
        data: "Data | StoredGraph",
        *,
        previous: Previous = None,
        idempotency_key: str | None = None,
        **options: Option,
    ) -> Job:
        """Starts a job. With a key of your own, a rerun of your program gets the same job and not a second."""
        return self._submit(data, previous, idempotency_key, spell(options))

    def job(self, reference: str) -> Job:
        """The job with this id, or for "@name" the latest success of that series."""
        return Job(self._connection, self._connection.get(f"/v1/jobs/{quote(reference, safe='')}"), Origin())

    def jobs(self, **filters: Option) -> Iterator[Job]:
        """The jobs, newest first. The filters are status, and name for the runs of a series."""
        query = spell(filters)
        while True:
            page = self._connection.get("/v1/jobs", query)
            for info in page["jobs"]:
                yield Job(self._connection, info, Origin())
            if "next_cursor" not in page:
                return
            query["cursor"] = page["next_cursor"]

    def store_graph(self, data: Data, *, idempotency_key: str | None = None, **options: Option) -> StoredGraph:
        """Uploads a graph once, for many jobs. The options that steer its reading go here."""
        with tempfile.TemporaryDirectory(prefix="eigencut-") as folder:
            upload = prepare(data, spell(options), Path(folder))
            info = self._send("/v1/graphs", upload, None, idempotency_key)
        return StoredGraph(info["id"], info, upload.origin)

    def delete_graph(self, graph: StoredGraph) -> None:
        self._connection.request("DELETE", f"/v1/graphs/{quote(graph.id, safe='')}")

    def _submit(self, data: "Data | StoredGraph", previous: Previous, key: str | None, options: dict[str, str]) -> Job:
        with tempfile.TemporaryDirectory(prefix="eigencut-") as name:
            folder, earlier = Path(name), None
            if isinstance(previous, Job):
                options["previous"] = previous.id
            elif isinstance(previous, str) and _names_job(previous):
                options["previous"] = previous
            elif previous is not None:
                earlier = prepare_previous(previous, folder)
            if isinstance(data, StoredGraph):
                (folder / "request.json").write_text(json.dumps({"graph": data.id}))
                upload = Upload([folder / "request.json"], options, data._origin)
            else:
                upload = prepare(data, options, folder)
            return Job(self._connection, self._send("/v1/jobs", upload, earlier, key), upload.origin)

    def _send(self, path: str, upload: Upload, previous: Path | None, key: str | None) -> Document:
        key = key or str(uuid.uuid4())
        if previous is None and len(upload.files) == 1:
            with upload.files[0].open("rb") as body:
                response = self._connection.request("POST", path, upload.options, body=body, key=key)
        else:
            parts = [("previous", previous)] if previous else []
            parts += [("file", file) for file in upload.files]
            files = [(name, (name, file.read_bytes())) for name, file in parts]
            response = self._connection.request("POST", path, upload.options, files=files, key=key)
        document: Document = response.json()
        return document


def _names_job(text: str) -> bool:
    return text.startswith("@") or text.isalnum() and not os.path.exists(text)
