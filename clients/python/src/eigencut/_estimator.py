"""A scikit-learn estimator."""

import numbers
from typing import Literal

import numpy as np
import numpy.typing as npt
import pandas as pd
import scipy.sparse
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import validate_data

from ._cluster import cluster
from ._inputs import SparseMatrix
from ._options import Option


class Clustering(ClusterMixin, BaseEstimator):  # type: ignore[misc]  # scikit-learn has no types
    """Clusters samples by the communities of their nearest-neighbor graph. It can stand in for SpectralClustering.

    Parameters
    ----------
    n_clusters : int, default=None
        The number of clusters. None has it chosen.
    affinity : {"nearest_neighbors", "precomputed", "rbf"}, default="nearest_neighbors"
        How the graph is made. With "precomputed", X is its adjacency matrix, sparse or dense.
        "rbf" joins every pair of samples with the weight exp(-gamma·d²), so it suits only small sets.
    n_neighbors : int, default=10
        For "nearest_neighbors", how many each sample is joined to.
    metric : {"euclidean", "cosine"}, default="euclidean"
        For "nearest_neighbors", the distance.
    gamma : float, default=1.0
        For "rbf", the kernel's coefficient.
    method, resolution, max_size : default=None
        The options of `eigencut.cluster` with these names.
    random_state : int or RandomState, default=None
        The seed. None takes a fixed one, so the same data gives the same labels.
    url : str, default=None
        A server to send the work to, with the token in the variable EIGENCUT_TOKEN.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
        Each sample's cluster, numbered from 0 by falling size, or -1 for none.
    confidence_ : ndarray of shape (n_samples,), or None
        The confidence in each label, if the method gives one.
    n_clusters_ : int
        The number of clusters that were found.
    result_ : dict
        The result's figures.
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        affinity: Literal["nearest_neighbors", "precomputed", "rbf"] = "nearest_neighbors",
        n_neighbors: int = 10,
        metric: Literal["euclidean", "cosine"] = "euclidean",
        gamma: float = 1.0,
        method: str | None = None,
        resolution: float | None = None,
        max_size: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        url: str | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.affinity = affinity
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.gamma = gamma
        self.method = method
        self.resolution = resolution
        self.max_size = max_size
        self.random_state = random_state
        self.url = url

    def fit(self, X: npt.ArrayLike | SparseMatrix, y: object = None) -> "Clustering":
        """Clusters the rows of X. y is ignored."""
        samples = validate_data(self, X, accept_sparse="csr", dtype=[np.float64, np.float32], ensure_min_samples=2)
        options: dict[str, Option] = {
            "k": self.n_clusters,
            "method": self.method,
            "resolution": self.resolution,
            "max_size": self.max_size,
            "seed": self._seed(),
        }
        if self.affinity == "nearest_neighbors":
            options |= {"input": "vectors", "neighbors": self.n_neighbors, "metric": self.metric}
        elif self.affinity == "rbf":
            samples = scipy.sparse.csr_array(rbf_kernel(samples, gamma=self.gamma))
        elif self.affinity != "precomputed":
            raise ValueError(f'affinity is {self.affinity!r}: use "nearest_neighbors", "precomputed" or "rbf"')
        elif samples.shape[0] != samples.shape[1]:
            raise ValueError(f"a precomputed affinity must be square, and X has the shape {samples.shape}")
        else:
            samples = scipy.sparse.csr_array(samples)

        labels: pd.DataFrame = cluster(samples, previous=None, url=self.url, token=None, **options)
        self.labels_ = labels["community"].to_numpy(copy=True)
        self.confidence_ = labels["confidence"].to_numpy(copy=True) if "confidence" in labels else None
        self.result_ = labels.attrs
        self.n_clusters_ = int(self.result_["k"])
        return self

    def _seed(self) -> int | None:
        if self.random_state is None:
            return None
        if isinstance(self.random_state, numbers.Integral):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.affinity == "precomputed"
        return tags
