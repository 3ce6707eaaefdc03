"""Frames as uploads. The service decides which column is which."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa

from ._ids import Ids, encode
from ._problems import ambiguous
from ._upload import Origin, Upload, write_parquet

if TYPE_CHECKING:
    import polars as pl

# The service reads these layouts from text only.
_GRIDS = ("matrix", "incidence", "adjacency")


def from_pandas(frame: pd.DataFrame, options: dict[str, str], folder: Path) -> Upload:
    if len(frame) > 2 and frame.index.equals(frame.columns) and not {"input", "source", "target"} & options.keys():
        if frame.index.equals(pd.RangeIndex(len(frame))):
            raise ambiguous(f"a square frame of {len(frame)} rows without names", "edgelist", "matrix", "vectors")
        options = options | {"input": "matrix"}
    if options.get("input") in _GRIDS:
        return _from_grid(frame, options, folder)
    frame = _with_index(frame, options)
    needed = _needed([str(name) for name in frame.columns], options)
    arrays, names, ids = [], [], {}
    for name, values in frame.items():
        if str(name) in needed:
            array, ids[str(name)] = encode(values.astype(object) if _names_rows_by_time(values) else values)
            arrays.append(array)
            names.append(str(name))
    return _upload(pa.table(arrays, names), options, Origin(ids), folder)


def from_polars(frame: "pl.DataFrame", options: dict[str, str], folder: Path) -> Upload:
    if options.get("input") in _GRIDS:
        frame.write_csv(folder / "grid.csv", include_header=options["input"] != "adjacency")
        return Upload([folder / "grid.csv"], options, Origin(polars=True))
    table = frame.select(_needed(frame.columns, options)).to_arrow()
    ids = {column.name: Ids.of_type(column.type) for column in table.schema}
    return _upload(table, options, Origin(ids, polars=True), folder)


def _upload(table: pa.Table, options: dict[str, str], origin: Origin, folder: Path) -> Upload:
    if options.get("input") == "edgelist":  # which names a text format to the service
        options = options | {"input": "parquet"}
    return Upload([write_parquet(table, folder / "frame.parquet")], options, origin)


def _names_rows_by_time(values: "pd.Series") -> bool:
    """The service takes no times as ids, but their text."""
    return values.name == "index" and (values.dtype.kind in "mM" or isinstance(values.dtype, pd.PeriodDtype))


def _needed(names: list[str], options: dict[str, str]) -> list[str]:
    """Leaves out the other columns of a wide frame, once the options have named all that count."""
    chosen = {options.get(role) for role in ("source", "target", "weight")}
    if options.get("weight") == "none":
        chosen.remove("none")
    return [name for name in names if name in chosen] if chosen <= set(names) else names


def _with_index(frame: pd.DataFrame, options: dict[str, str]) -> pd.DataFrame:
    """Turns an index that may hold ids into columns."""
    index = frame.index
    if index.nlevels > 1:
        names = [f"level_{level}" for level in range(index.nlevels)]
        is_distinct = len({*index.names, *frame.columns} - {None}) == index.nlevels + frame.shape[1]
        return frame.reset_index(names=None if is_distinct else names)
    if index.name in frame.columns or index.name is None and index.equals(pd.RangeIndex(len(frame))):
        return frame
    if index.name is not None and options.get("input") != "vectors" and _holds_sources(frame):
        return frame.reset_index()
    if index.name is not None and str(index.name) in options.values():
        return frame.assign(**{str(index.name): index})
    has_vectors = len(frame) > 0 and any(isinstance(cell, list | np.ndarray) for cell in frame.iloc[0])
    if (has_vectors or options.get("input") == "vectors") and "index" not in frame.columns:
        return frame.reset_index(names="index")  # the service's name for the column that names the rows
    return frame if index.name is None else frame.assign(**{str(index.name): index})


def _holds_sources(frame: pd.DataFrame) -> bool:
    """Whether the index repeats, and is of one type with the first column, while a second column holds weights."""
    if frame.empty:
        return False
    first, *others = frame.dtypes
    has_weights = not others or others[0].kind == "f" or others[0].kind in "iu" and first.kind not in "iu"
    return frame.index.has_duplicates and frame.index.dtype == first and has_weights


def _from_grid(frame: pd.DataFrame, options: dict[str, str], folder: Path) -> Upload:
    is_lists = options["input"] == "adjacency"
    is_named = not frame.index.equals(pd.RangeIndex(len(frame)))
    is_square = frame.shape[0] == frame.shape[1] and options["input"] == "matrix"
    if is_square and not is_named:
        frame = frame.set_axis(frame.columns)
    frame.to_csv(folder / "grid.csv", header=not is_lists, index=is_named or is_square)
    ids = encode(frame.index.to_series())[1] if is_square else Ids()
    return Upload([folder / "grid.csv"], options if is_lists else {"header": "true"} | options, Origin(ids=ids))
