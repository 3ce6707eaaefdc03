import numpy as np
import pytest
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import kneighbors_graph
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from eigencut import Clustering


@parametrize_with_checks([Clustering(), Clustering(2, affinity="rbf")])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("options", [{}, {"affinity": "rbf", "gamma": 20}, {"random_state": np.random.RandomState(1)}])
def test_moons(options):
    points, truth = make_moons(400, noise=0.05, random_state=0)
    labels = make_pipeline(StandardScaler(), Clustering(n_clusters=2, **options)).fit_predict(points)
    assert adjusted_rand_score(truth, labels) == 1


def test_a_precomputed_affinity():
    points, truth = make_blobs(300, 10, centers=3, random_state=0)
    graph = kneighbors_graph(points, 10)
    for affinity in (graph, graph.toarray()):
        assert adjusted_rand_score(truth, Clustering(3, affinity="precomputed").fit_predict(affinity)) == 1
    with pytest.raises(ValueError, match="square"):
        Clustering(affinity="precomputed").fit(points)


def test_the_number_of_clusters_is_chosen():
    points, truth = make_blobs(600, 20, centers=4, random_state=0)
    fitted = Clustering().fit(points)
    assert fitted.n_clusters_ == 4
    assert adjusted_rand_score(truth, fitted.labels_) == 1
    assert fitted.confidence_.shape == (600,)
