"""Other tools read the typed formats, and find what JSON holds."""

import json
import subprocess

import duckdb
import networkx as nx
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

READERS = {
    "pandas.parquet": lambda path: pa.Table.from_pandas(pd.read_parquet(path)).to_pylist(),
    "pandas.arrow": lambda path: pa.Table.from_pandas(pd.read_feather(path)).to_pylist(),
    "polars.parquet": lambda path: pl.read_parquet(path).to_dicts(),
    "polars.arrow": lambda path: pl.read_ipc(path).to_dicts(),
    "duckdb.parquet": lambda path: pa.table(duckdb.read_parquet(str(path))).to_pylist(),
}


@pytest.mark.parametrize("name", [lambda i: i, lambda i: 2**64 - 1 - i, lambda i: f"é{i}"], ids=["int", "uint", "text"])
@pytest.mark.parametrize("reader", READERS)
def test_tables_are_read(program, tmp_path, reader, name):
    graph = nx.ring_of_cliques(6, 8)
    edges = "source,target\n" + "".join(f"{name(u)},{name(v)}\n" for u, v in graph.edges)
    for kind in (reader, "ndjson"):
        outputs = [f"--output=labels.{kind}", f"--communities_to=communities.{kind}", f"--embedding_to=points.{kind}"]
        command = [program, "cluster", "--levels", "--overlap", *outputs]
        subprocess.run(command, input=edges.encode(), cwd=tmp_path, check=True)

    own_type = type(name(0))
    for table in ("labels", "communities", "points"):
        expected = [json.loads(line) for line in (tmp_path / f"{table}.ndjson").read_text().splitlines()]
        for row in expected:
            if table == "communities":
                row["central"] = [own_type(node) for node in row["central"]]
            else:
                row["node"] = own_type(row["node"])
            if table == "points":
                row["coordinates"] = pytest.approx(row["coordinates"], rel=1e-6)
        rows = READERS[reader](tmp_path / f"{table}.{reader}")
        assert [list(row.items()) for row in rows] == [list(row.items()) for row in expected]
