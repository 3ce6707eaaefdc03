"""NumPy arrays and SciPy matrices as uploads."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import numpy.typing as npt
import pandas as pd

from ._frames import from_pandas
from ._problems import ambiguous, refusal
from ._upload import Upload

if TYPE_CHECKING:
    import scipy.sparse


def from_sparse(matrix: "scipy.sparse.sparray", options: dict[str, str], folder: Path) -> Upload:
    import scipy.sparse

    if options.get("input") == "vectors":
        return from_array(matrix.toarray(), options, folder)
    scipy.sparse.save_npz(folder / "matrix.npz", matrix.tocsr(), compressed=False)
    return Upload([folder / "matrix.npz"], _for_npz(options))


def from_array(array: npt.NDArray[np.generic], options: dict[str, str], folder: Path) -> Upload:
    if np.ma.is_masked(array):  # asarray would uncover the values
        raise refusal("invalid_input", "the array has masked values: fill them in, or remove their rows")
    array = np.asarray(array)
    if array.ndim != 2:
        raise refusal("invalid_input", f"the array has the shape {array.shape}: give it two dimensions")
    if array.dtype == object:  # which may hold only numbers
        array = pd.DataFrame(array).infer_objects().to_numpy()
    layout = options.get("input") or _layout_of(array, options)
    if layout == "edgelist":
        names = ["source", "target", "weight"] if array.shape[1] <= 3 else []
        return from_pandas(pd.DataFrame(array, columns=names[: array.shape[1]] or None), options, folder)
    if layout in ("matrix", "incidence"):
        row, col = array.nonzero()
        np.savez(folder / "matrix.npz", format=b"coo", shape=array.shape, row=row, col=col, data=array[row, col])
        return Upload([folder / "matrix.npz"], _for_npz(options))
    np.save(folder / "vectors.npy", np.ascontiguousarray(array), allow_pickle=False)
    return Upload([folder / "vectors.npy"], options)


def _layout_of(array: npt.NDArray[np.generic], options: dict[str, str]) -> str:
    """An array holds vectors, unless it could as well be something else."""
    rows, columns = array.shape
    if array.dtype.kind in "USO" or {"source", "target"} & options.keys():
        return "edgelist"
    if {"neighbors", "metric"} & options.keys():
        return "vectors"
    others = []
    if columns in (2, 3) and np.array_equal(array[:, :2], np.trunc(array[:, :2].astype(float))):
        others.append("edgelist")
    if rows == columns:
        others.append("matrix")
    if others:
        raise ambiguous(f"an array of {rows} by {columns}", *others, "vectors")
    return "vectors"


def _for_npz(options: dict[str, str]) -> dict[str, str]:
    if options.get("input") == "incidence":
        return {"bipartite": "true"} | options | {"input": "npz"}
    return options | {"input": "npz"} if options.get("input") == "matrix" else options
