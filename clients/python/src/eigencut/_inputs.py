"""Tells the kinds of input apart."""

import errno
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeAlias, cast, runtime_checkable

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow as pa

from . import _arrays, _frames, _graphs
from ._ids import encode
from ._problems import refusal
from ._upload import Frame, Upload, write_parquet

if TYPE_CHECKING:
    import polars as pl


@runtime_checkable
class SparseMatrix(Protocol):
    """A SciPy sparse array or matrix."""

    def tocsr(self) -> object: ...


class Graph(Protocol):
    """A NetworkX or igraph graph."""

    def is_directed(self) -> bool: ...


FilePath: TypeAlias = str | os.PathLike[str]
PolarsData: TypeAlias = "pl.DataFrame | pl.LazyFrame"
OtherData: TypeAlias = "pd.DataFrame | pd.Series | npt.NDArray[np.generic] | SparseMatrix | Graph | FilePath"
Data: TypeAlias = "PolarsData | OtherData"


def prepare(data: Data, options: dict[str, str], folder: Path) -> Upload:
    """Writes whatever is not yet a file into the folder."""
    if isinstance(data, str | os.PathLike):
        return Upload(_files_of(Path(data)), options)
    if isinstance(data, pd.DataFrame | pd.Series):
        return _frames.from_pandas(pd.DataFrame(data), options, folder)
    if isinstance(data, np.ndarray):
        return _arrays.from_array(data, options, folder)
    if isinstance(data, SparseMatrix):
        return _arrays.from_sparse(data, options, folder)
    if _is(data, "networkx", "Graph"):
        return _graphs.from_networkx(data, options, folder)
    if _is(data, "igraph", "Graph"):
        return _graphs.from_igraph(data, options, folder)
    if _is(data, "polars", "DataFrame") or _is(data, "polars", "LazyFrame"):
        return _frames.from_polars(cast("PolarsData", data).lazy().collect(), options, folder)
    kinds = "a pandas or Polars frame, a NumPy array, a SciPy sparse matrix, a NetworkX or igraph graph, or a path"
    raise TypeError(f"a {type(data).__name__} cannot be clustered: give {kinds}")


def prepare_previous(labels: "Frame | FilePath", folder: Path) -> Path:
    """Returns a file of earlier labels."""
    if isinstance(labels, str | os.PathLike):
        return _existing(Path(labels))
    if not {"node", "community"} <= set(labels.columns):
        raise refusal("invalid_option", "previous needs the columns node and community, as cluster returns them")
    names = [name for name in labels.columns if name in ("node", "community") or str(name).startswith("level_")]
    if isinstance(labels, pd.DataFrame):
        table = pa.table({name: encode(labels[name])[0] for name in names})
    else:
        table = labels.select(names).to_arrow()
    return write_parquet(table, folder / "previous.parquet")


def _is(data: object, module: str, name: str) -> bool:
    """Imports nothing: whoever has such an object has imported its module."""
    return isinstance(data, getattr(sys.modules.get(module), name, ()))


def _existing(path: Path) -> Path:
    path = path.expanduser().absolute()
    if not path.exists():
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
    return path


def _files_of(path: Path) -> list[Path]:
    """A folder is a Parquet data set."""
    path = _existing(path)
    if not path.is_dir():
        return [path]
    entries = sorted(entry for entry in path.iterdir() if not entry.name.startswith((".", "_")))
    parts = [entry for entry in entries if entry.suffix == ".parquet"]
    if not parts or any(entry.is_dir() for entry in entries):
        raise refusal("invalid_input", f"{path} must hold Parquet files and no folders: name a graph file")
    return parts
