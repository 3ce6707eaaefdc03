import pickle
import uuid

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
from conftest import cliques, groups, halves

import eigencut

IDS = {
    "small": list(range(10)),
    "large": [2**62 - i for i in range(10)],
    "negative": list(range(-5, 5)),
    "unsigned": [2**64 - 1 - i for i in range(10)],
    "beyond 64 bits": [2**70 + i for i in range(10)],
    "floats": [i / 2 for i in range(10)],
    "digits": [str(i) for i in range(10)],
    "text": ["007", "7", "=1+1", "é", "a,b", " x", "NA", "#", "'", "null"],
    "tuples": [(i // 5, i) for i in range(10)],
    "mixed": [0, 1, 2, "a", "b", (1, 2), 6, 7, "c", 2.5],
    "uuids": [uuid.UUID(int=i) for i in range(10)],
}


@pytest.mark.parametrize("ids", IDS.values(), ids=IDS)
def test_ids_keep_their_type(cluster, ids):
    edges = cliques(ids)
    labels = cluster(edges, k=2)
    assert groups(labels) == halves(ids)
    assert labels["node"].dtype == edges["source"].dtype
    assert groups(cluster(edges, k=2, previous=labels)) == halves(ids)

    graph = nx.Graph(zip(edges["source"].tolist(), edges["target"].tolist(), strict=True))
    labels = cluster(graph, k=2)
    assert labels["node"].tolist() == list(graph)
    assert groups(labels) == halves(ids)


@pytest.mark.parametrize("dtype", ["int8", "uint32", "Int64", "category", "int64[pyarrow]"])
def test_pandas_types(dtype):
    assert groups(eigencut.cluster(cliques().astype(dtype), k=2)) == halves()


@pytest.mark.parametrize("dtype", [pl.Int32, pl.UInt64, pl.String])
def test_polars_gets_polars(cluster, dtype):
    edges = pl.from_pandas(cliques()).cast(dtype)
    for data in (edges, edges.lazy()):
        labels = cluster(data, k=2)
        assert labels.schema == {"node": dtype, "community": pl.Int64, "confidence": pl.Float64}
        assert groups(labels.cast({"node": int})) == halves()
        assert labels.attrs["k"] == 2


def test_figures(cluster):
    labels = cluster(cliques(), k=2)
    assert labels.attrs["modularity"] == pytest.approx(20 / 21 - 1 / 2)
    assert labels.attrs["graph"]["edges"] == 21


def test_other_columns_and_the_index_do_not_matter():
    edges = cliques().set_axis(["a", "b"], axis=1).assign(when=pd.Timestamp(0), extra=[{"x": 1}] * 21)
    shuffled = edges.sample(frac=1, random_state=0)
    for frame in (edges, shuffled, shuffled.rename_axis("edge"), edges.set_index(["a", "b"])):
        assert groups(eigencut.cluster(frame, k=2)) == halves()
    assert groups(eigencut.cluster(edges.set_index("a"), source="a", target="b", weight=None, k=2)) == halves()
    assert groups(eigencut.cluster(cliques().set_axis([0, 1], axis=1), source=0, target=1, k=2)) == halves()
    assert eigencut.cluster(cliques().value_counts(), k=2).attrs["graph"]["edges"] == 21


def test_matrices(cluster):
    graph = nx.from_pandas_edgelist(cliques())
    dense = 2.5 * nx.to_numpy_array(graph, nodelist=range(10))
    for matrix in (scipy.sparse.csr_matrix(dense), scipy.sparse.lil_array(dense), dense):
        labels = cluster(matrix, k=2, input="matrix" if matrix is dense else None)
        assert labels["node"].tolist() == list(range(10))
        assert groups(labels) == halves()
        assert labels.attrs["graph"]["total_weight"] == 2.5 * 21
    for ids in (IDS["digits"], IDS["negative"], list("abcdefghij")):
        assert groups(cluster(pd.DataFrame(dense, ids, ids), k=2)) == halves(ids)


@pytest.mark.parametrize(
    "array",
    [cliques().to_numpy(), cliques().to_numpy(object), np.eye(10), pd.DataFrame([[7, 8, 1], [8, 9, 1], [9, 7, 2]])],
)
def test_an_ambiguous_array_is_refused(array):
    with pytest.raises(eigencut.InputError) as refusal:
        eigencut.cluster(array)
    assert refusal.value.code == "ambiguous_input"
    assert {"input": "vectors"} in refusal.value.fixes


def test_an_array_of_edges():
    assert groups(eigencut.cluster(cliques().to_numpy(), input="edgelist", k=2)) == halves()


def test_vectors(cluster):
    truth = np.arange(200) % 2
    points = np.random.default_rng(0).normal(size=(200, 4)) + 20 * truth[:, None]
    names = pd.Index([f"p{i}" for i in range(200, 0, -1)], name="cell")
    for data, options, ids in [
        (points, {}, range(200)),
        (np.asfortranarray(points), {}, range(200)),
        (points.astype(object), {}, range(200)),
        (pd.DataFrame(points, names), {"input": "vectors"}, names),
        (pd.DataFrame({"vector": list(points)}, range(500, 700)), {}, range(500, 700)),
        (pl.DataFrame({"id": names.tolist(), "vector": points}), {}, names),
    ]:
        labels = cluster(data, k=2, **options)
        assert list(labels["node"]) == list(ids)
        assert groups(labels) == {frozenset(ids[0::2]), frozenset(ids[1::2])}


def test_graph_objects_keep_lone_nodes_and_weights(cluster):
    graph = nx.Graph()
    graph.add_node("alone")
    graph.add_edges_from(cliques(list("jihgfedcba")).to_numpy().tolist())
    graph.edges["j", "i"].update(weight=3, calls=10)
    for data in (graph, igraph.Graph.from_networkx(graph, vertex_attr_hashable="name")):
        labels = cluster(data, k=2)
        assert labels["node"].tolist() == list(graph)
        assert labels["community"][0] == -1
        for weight, total in {"weight": 23, "calls": 30, None: 21}.items():
            assert cluster(data, k=2, weight=weight).attrs["graph"]["total_weight"] == total
        with pytest.raises(eigencut.InputError, match="cals"):
            cluster(data, weight="cals")


@pytest.mark.parametrize(
    ("edges", "options", "cause"),
    [
        ([(1, "1")], {}, "same text"),
        ([], {}, "no nodes"),
        ([(1, 2)], {"directed": True}, "no direction"),
        ([(1, 2)], {"bipartite": True}, "attribute"),
        ([(1, 2)], {"source_prefix": "a"}, "leave source_prefix out"),
    ],
)
def test_graph_objects_that_are_refused(edges, options, cause):
    with pytest.raises(eigencut.InputError, match=cause):
        eigencut.cluster(nx.Graph(edges), **options)


def test_two_sides():
    graph = nx.disjoint_union(nx.complete_bipartite_graph(3, 4), nx.complete_bipartite_graph(3, 4))
    graph.add_node(99, bipartite=1)
    labels = eigencut.cluster(graph, bipartite=True, k=2)
    assert labels["label"].tolist() == list(graph)
    assert labels["side"].tolist() == (["left"] * 3 + ["right"] * 4) * 2 + ["right"]
    assert groups(labels, "label") == {frozenset(range(7)), frozenset(range(7, 14)), frozenset([99])}


def test_paths(cluster, tmp_path):
    cliques().to_csv(tmp_path / "-edges.csv", index=False)
    (tmp_path / "parts").mkdir()
    cliques()[:10].to_parquet(tmp_path / "parts/part-0.parquet")
    cliques()[10:].to_parquet(tmp_path / "parts/part-1.parquet")
    for path in (tmp_path / "-edges.csv", str(tmp_path / "parts")):
        assert groups(cluster(path, k=2)) == halves()
    with pytest.raises(FileNotFoundError):
        cluster(tmp_path / "absent.csv")


def test_previous_keeps_the_numbers(cluster, tmp_path):
    earlier = pd.DataFrame({"node": range(10), "community": [7] * 5 + [3] * 5})
    earlier.to_csv(tmp_path / "labels.csv", index=False)
    for previous in (earlier, pl.from_pandas(earlier), tmp_path / "labels.csv"):
        assert cluster(cliques(), k=2, previous=previous)["community"].tolist() == earlier["community"].tolist()


def test_problems_keep_their_parts(cluster, tmp_path):
    (tmp_path / "edges.csv").write_text("a,b,1\nb,c,-2\nc,a,1\n")
    with pytest.raises(ValueError, match="negative") as refusal:
        cluster(tmp_path / "edges.csv")
    problem = pickle.loads(pickle.dumps(refusal.value))
    assert (problem.code, problem.line, problem.fixes[0]) == ("invalid_weight", 2, {"negative": "drop"})
    assert len(cluster(tmp_path / "edges.csv", **problem.fixes[0])) == 3

    for options, code in [({"n_clusters": 2}, "unknown_option"), ({"k": 0}, "invalid_option"), ({"k": 99}, "unfit")]:
        with pytest.raises(eigencut.InputError) as refusal:
            cluster(cliques(), **options)
        assert refusal.value.code == code
    with pytest.raises(eigencut.InputError) as refusal:
        cluster(pd.DataFrame({"source": ["a", None], "target": ["b", "c"]}))
    assert refusal.value.row == 2


def test_notes_are_warnings_at_the_callers_line(cluster):
    with pytest.warns(eigencut.Note, match="weight 0") as notes:
        cluster(cliques().assign(weight=[0] + [1] * 20), k=2)
    assert "tests" in notes[0].filename
    with pytest.warns(eigencut.Note, match="directed"):
        cluster(nx.DiGraph([(1, 2)]), k=1)


def test_an_index_of_sources_keeps_the_direction():
    edges = pd.DataFrame({"payer": ["a", "a", "b", "b"], "payee": ["x", "y", "x", "y"], "amount": [1.5, 2, 3, 4]})
    by_day = edges.assign(day="Monday").set_index("day")
    for frame in (edges.set_index("payer"), edges.astype({"amount": int}).set_index("payer"), by_day):
        labels = eigencut.cluster(frame, bipartite=True, k=1)
        assert set(labels["node"]) == {"left:a", "left:b", "right:x", "right:y"}


def test_parallel_edges_add_up():
    pairs = cliques().to_numpy().tolist() + [[0, 1]] * 4
    for graph in (nx.MultiGraph(pairs), igraph.Graph(pairs)):
        assert eigencut.cluster(graph, k=2).attrs["graph"]["total_weight"] == 25


@pytest.mark.parametrize("times", [pd.date_range("2020", periods=40), pd.period_range("2020", periods=40, freq="D")])
def test_vectors_named_by_their_times(times):
    vectors = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 3)), index=times)
    assert eigencut.cluster(vectors, input="vectors", k=1)["node"].tolist() == list(times)


def test_masked_values_are_refused():
    with pytest.raises(eigencut.InputError, match="masked"):
        eigencut.cluster(np.ma.masked_greater(np.random.default_rng(0).normal(size=(40, 5)), 1))
