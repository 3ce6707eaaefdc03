"""A job on a server, and the questions that its result answers."""

import io
import math
import time
from collections.abc import Callable, Hashable, Iterable, Mapping

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from ._http import Connection
from ._options import Option, spell
from ._problems import Document, Problem, problem_of, warn_of
from ._upload import Frame, Origin

# Hears the stage, and the fraction of the whole job that is done.
Progress = Callable[[str, float], object]

# For each new node, its neighbors or its weight to each.
Neighbors = Mapping[Hashable, Iterable[Hashable] | Mapping[Hashable, float]]

_POLL_SECONDS = 20
_PROGRESS_SECONDS = 0.25


class Job:
    """A job on a server. The methods that read its result wait for it first."""

    def __init__(self, connection: Connection, info: Document, origin: Origin) -> None:
        self.info = info
        """The job as the server last described it."""
        self._connection = connection
        self._origin = origin
        self._path = f"/v1/jobs/{self.id}"
        self._warned = False

    def __repr__(self) -> str:
        return f"<Job {self.id} {self.status}>"

    @property
    def id(self) -> str:
        return str(self.info["id"])

    @property
    def status(self) -> str:
        """queued, running, succeeded, failed or canceled, as of the last request."""
        return str(self.info["status"])

    def refresh(self) -> "Job":
        self.info = self._connection.get(self._path)
        return self

    def wait(self, timeout: float = math.inf, progress: Progress | None = None) -> "Job":
        """Returns once the job has succeeded. Raises its Problem if it fails, and TimeoutError if time runs out."""
        deadline = time.monotonic() + timeout
        while True:
            if progress is not None:
                progress(self.info["progress"]["stage"], self.info["progress"]["fraction"])
            if self.status not in ("queued", "running"):
                break
            left = deadline - time.monotonic()
            if left <= 0:
                raise TimeoutError(f"job {self.id} is still {self.status}")
            seconds = min(left, _POLL_SECONDS if progress is None else _PROGRESS_SECONDS)
            self.info = self._connection.get(self._path, {"wait": f"{seconds:.3f}"})
        if self.status == "failed":
            raise problem_of(self.info["error"])
        if self.status == "canceled":
            raise Problem({"code": "canceled", "detail": f"job {self.id} was canceled"})
        if not self._warned:
            self._warned = True
            warn_of(self.info)
        return self

    def labels(self, nodes: Iterable[Hashable] | None = None, **filters: Option) -> Frame:
        """The community of each node, or of these nodes. One that the graph lacks gets no row.

        The filters are those of the route, such as community, min_confidence, level and search.
        """
        return self._table("labels", filters, nodes)

    def embedding(self, nodes: Iterable[Hashable] | None = None, **filters: Option) -> Frame:
        """The spectral coordinates of a job with embedding=True."""
        return self._table("embedding", filters, nodes)

    def communities(self, **filters: Option) -> Frame:
        """The size, conductance and central nodes of each community."""
        return self._table("communities", filters)

    def changes(self, **filters: Option) -> Frame:
        """What became of each community since the previous run."""
        return self._table("changes", filters)

    def explain(self, node: Hashable, **options: Option) -> Document:
        """Why a node is where it is. The job must be of a stored graph."""
        return self.wait()._connection.get(f"{self._path}/explain", spell(options) | {"node": _text(node)})

    def assign(self, new: Neighbors | npt.NDArray[np.generic]) -> Frame:
        """Places new nodes, each given with its neighbors or with its weight to each neighbor.

        A job that clustered vectors takes an array of new ones instead, whose rows are numbered from 0.
        """
        path = f"{self.wait()._path}/assign"
        if isinstance(new, Mapping):
            nodes = list(new)
            answer = self._connection.request("POST", path, json={"nodes": _entries(new)})
        else:
            nodes = list(range(len(new)))
            answer = self._connection.request("POST", path, body=_as_npy(new))
        table = pa.Table.from_pylist(answer.json()["labels"])
        return self._origin.of_nodes(nodes).frame(table, self.info)

    def cancel(self) -> None:
        """Stops the job, and keeps its record."""
        self.info = self._connection.request("POST", f"{self._path}/cancel").json()

    def delete(self) -> None:
        """Stops the job if it runs, and removes it."""
        self._connection.request("DELETE", self._path)

    def _table(self, name: str, filters: Mapping[str, Option], nodes: Iterable[Hashable] | None = None) -> Frame:
        self.wait()
        path, query = f"{self._path}/{name}", spell(filters) | {"format": "arrow"}
        if nodes is None:
            response = self._connection.request("GET", path, query)
        else:
            response = self._connection.request("POST", path, query, json={"nodes": _texts(nodes)})
        table = pa.ipc.open_file(response.content).read_all()
        is_whole = nodes is None and "node" in table.column_names and len(table) == self.info["graph"]["nodes"]
        return self._origin.frame(table, self.info, in_order=is_whole)


def _entries(neighbors: Neighbors) -> list[Document]:
    entries: list[Document] = []
    for node, others in neighbors.items():
        entries.append({"node": _text(node), "neighbors": _texts(others)})
        if isinstance(others, Mapping):
            entries[-1]["weights"] = [float(weight) for weight in others.values()]
    return entries


def _as_npy(vectors: npt.NDArray[np.generic]) -> io.BytesIO:
    file = io.BytesIO()
    np.save(file, vectors, allow_pickle=False)
    file.seek(0)
    return file


def _text(node: Hashable) -> str:
    """Spells an id as the service does, which writes a whole float as an integer."""
    return str(int(node) if isinstance(node, float) and node.is_integer() else node)


def _texts(nodes: Iterable[Hashable]) -> list[str]:
    if isinstance(nodes, str):
        raise TypeError(f"give a list of nodes, such as [{nodes!r}]")
    return [_text(node) for node in nodes]
