"""Finds the communities of graphs and of vectors."""

from typing import TYPE_CHECKING

from ._client import Client, StoredGraph
from ._cluster import cluster
from ._jobs import Job
from ._problems import InputError, Note, Problem

# Clustering is left out, since a star import must work without scikit-learn.
__all__ = ["Client", "InputError", "Job", "Note", "Problem", "StoredGraph", "cluster"]

if TYPE_CHECKING:
    from ._estimator import Clustering as Clustering
else:

    def __getattr__(name: str) -> type:
        if name != "Clustering":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from ._estimator import Clustering

        return Clustering
