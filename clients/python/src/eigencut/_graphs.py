"""NetworkX and igraph graphs as uploads."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from ._ids import encode_list
from ._options import is_on
from ._problems import refusal, warn
from ._upload import Origin, Upload, write_parquet

if TYPE_CHECKING:
    import igraph
    import networkx

_Rows = npt.NDArray[np.int64]  # the places of each edge's two nodes


@dataclass(frozen=True)
class _Graph:
    nodes: Sequence[Hashable]
    edges: Sequence[tuple[int, int]]  # by the places of their nodes
    weights: Sequence[float | None]  # None where an edge has none
    sides: Sequence[int | None]  # 0 or 1 by node, or None
    directed: bool
    multigraph: bool


def from_networkx(graph: "networkx.Graph", options: dict[str, str], folder: Path) -> Upload:
    places = {node: place for place, node in enumerate(graph)}
    edges, weights = [], []
    for u, v, weight in graph.edges(data=options.get("weight", "weight")):
        edges.append((places[u], places[v]))
        weights.append(weight)
    sides = [side for _, side in graph.nodes(data="bipartite")]
    found = _Graph(list(places), edges, weights, sides, graph.is_directed(), graph.is_multigraph())
    return _upload(found, options, folder)


def from_igraph(graph: "igraph.Graph", options: dict[str, str], folder: Path) -> Upload:
    weight, count = options.get("weight", "weight"), graph.vcount()
    nodes = graph.vs["name"] if graph.is_named() else range(count)
    if len(set(nodes)) < count or None in nodes:
        nodes = range(count)
    weights = graph.es[weight] if weight in graph.edge_attributes() else []
    sides = graph.vs["type"] if "type" in graph.vertex_attributes() else [None] * count
    found = _Graph(nodes, graph.get_edgelist(), weights, sides, graph.is_directed(), graph.has_multiple())
    return _upload(found, options, folder)


def _upload(graph: _Graph, options: dict[str, str], folder: Path) -> Upload:
    _check(graph, options)
    nodes, ids = encode_list(graph.nodes)
    if nodes.null_count or len(nodes.unique()) < len(nodes):
        raise refusal("invalid_input", "two nodes have the same text, or one is NaN: give each node an id of its own")
    edges = np.fromiter(chain.from_iterable(graph.edges), np.int64, 2 * len(graph.edges)).reshape(-1, 2)
    weights = _weights(graph, options)

    # A row that is no edge still makes its nodes: a self-loop, or between two sides a row of weight 0.
    alone = np.flatnonzero(np.bincount(edges.ravel(), minlength=len(nodes)) == 0)
    fillers = np.column_stack([alone, alone])
    if is_on(options, "bipartite"):
        edges, fillers = _orient(graph, edges, fillers)
        if weights is None and len(fillers):
            weights = np.ones(len(edges))
    rows = np.concatenate([edges, fillers])
    columns = {"source": nodes.take(rows[:, 0]), "target": nodes.take(rows[:, 1])}
    if weights is not None:
        filling = np.full(len(fillers), 0.0 if is_on(options, "bipartite") else 1.0)
        columns["weight"] = np.concatenate([weights, filling])
    options = {name: value for name, value in options.items() if name != "weight"}
    if graph.multigraph and weights is None:
        options.setdefault("repeats", "count")  # as both libraries count parallel edges
    return Upload([write_parquet(pa.table(columns), folder / "graph.parquet")], options, Origin(ids=ids, order=nodes))


def _check(graph: _Graph, options: dict[str, str]) -> None:
    if not graph.nodes:
        raise refusal("empty_graph", "the graph has no nodes")
    for name in {"source", "target", "source_prefix", "target_prefix"} & options.keys():
        raise refusal("invalid_option", f"a graph object says itself where its edges start and end: leave {name} out")
    if is_on(options, "directed") and not graph.directed:
        raise refusal("invalid_option", "the graph's edges have no direction: leave directed out")
    if graph.directed and "directed" not in options:
        warn("The graph is directed, and its edges were read without direction. To keep it, give directed=True.")


def _weights(graph: _Graph, options: dict[str, str]) -> npt.NDArray[np.float64] | None:
    """An edge without the attribute weighs 1, as in NetworkX."""
    name = options.get("weight")
    if name != "none" and any(weight is not None for weight in graph.weights):
        return np.array([1.0 if weight is None else weight for weight in graph.weights], dtype=np.float64)
    if name not in (None, "none", "weight"):
        raise refusal("invalid_option", f"no edge has the attribute {name!r}: name another with weight, or give None")
    return None


def _orient(graph: _Graph, edges: _Rows, fillers: _Rows) -> tuple[_Rows, _Rows]:
    """Makes every row run from the first side to the second."""
    if set(graph.sides) != {0, 1}:
        detail = 'bipartite needs 0 or 1 in each node\'s attribute "bipartite" (NetworkX) or "type" (igraph)'
        raise refusal("invalid_option", detail)
    right = np.array(graph.sides, dtype=bool)
    if np.any(right[edges[:, 0]] == right[edges[:, 1]]):
        raise refusal("invalid_input", "an edge joins two nodes of one side: remove it, or leave bipartite out")
    fillers[:, 1] = np.where(right[fillers[:, 0]], right.argmin(), right.argmax())

    def turned(rows: _Rows) -> _Rows:
        return np.where(right[rows[:, :1]], rows[:, ::-1], rows)

    return turned(edges), turned(fillers)
