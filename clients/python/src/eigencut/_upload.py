"""An input as files that the service reads, with what it takes to give the answer back in the input's terms."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ._ids import Ids, encode_list
from ._problems import Document

if TYPE_CHECKING:
    import polars as pl

Frame: TypeAlias = "pd.DataFrame | pl.DataFrame"

_ID_COLUMNS = ("node", "central", "left_central", "right_central")


@dataclass(frozen=True)
class Origin:
    """What an input was. The default stands for a file."""

    columns: dict[str, Ids] = field(default_factory=dict)  # any of which the service may take for ids
    ids: Ids = field(default_factory=Ids)  # of an input without columns
    order: pa.Array | None = None  # a graph object's nodes, as they were sent
    polars: bool = False

    def of_nodes(self, nodes: list[Hashable]) -> "Origin":
        """For a table of other nodes than the input's."""
        return Origin(ids=encode_list(nodes)[1], polars=self.polars)

    def frame(self, table: pa.Table, job: Document, in_order: bool = False) -> Frame:
        """Makes a frame of one of a job's tables. Only the table of all nodes can be put in order."""
        read_as = job["graph"]["read_as"]
        used = [self.columns[read_as[end]] for end in ("source", "target", "id") if read_as.get(end) in self.columns]
        ids = reduce(or_, used) if used else self.ids
        names = [name for name in _ID_COLUMNS if name in table.column_names]
        if read_as.get("source_prefix") or read_as.get("target_prefix"):
            # Prefixed ids are text. With bipartite=True, label has them as they were written.
            names = ["label"] if "side" in table.column_names and "label" in table.column_names else []
        for name in names:
            table = table.set_column(table.column_names.index(name), name, ids.cast(table[name]))
        if in_order and self.order is not None and names:
            table = table.take(pc.index_in(self.order, table[names[0]].cast(self.order.type)))
        frame = _to_polars(table) if self.polars else _to_pandas(table, ids, names)
        figures = {**job["result"], "graph": job["graph"], "options": job["options"], "timings": job["timings"]}
        frame.attrs = figures  # type: ignore[union-attr]  # Polars has no attrs of its own
        return frame


def _to_pandas(table: pa.Table, ids: Ids, names: list[str]) -> pd.DataFrame:
    frame: pd.DataFrame = table.to_pandas()
    for name in names if ids.objects else []:
        cells = table[name].to_pylist()
        restored = [list(map(ids.look_up, cell)) if isinstance(cell, list) else ids.look_up(cell) for cell in cells]
        frame[name] = pd.Series(restored, dtype=object)
    return frame


def _to_polars(table: pa.Table) -> "pl.DataFrame":
    import polars as pl

    return pl.DataFrame(table)


@dataclass(frozen=True)
class Upload:
    files: list[Path]
    options: dict[str, str]
    origin: Origin = field(default_factory=Origin)


def write_parquet(table: pa.Table, path: Path) -> Path:
    """The file is read once, at once, so nothing is spent on making it small."""
    pq.write_table(table, path, compression="none", use_dictionary=False, write_statistics=False)
    return path
