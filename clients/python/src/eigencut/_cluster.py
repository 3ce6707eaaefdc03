"""The one call that most users need."""

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, overload

import pandas as pd

from . import _command
from ._client import Client, Previous
from ._inputs import Data, OtherData, PolarsData, prepare, prepare_previous
from ._jobs import Job
from ._options import Option, spell
from ._problems import refusal, warn_of
from ._upload import Frame

if TYPE_CHECKING:
    import polars as pl


@overload
def cluster(
    data: OtherData, *, previous: Previous = None, url: str | None = None, token: str | None = None, **options: Option
) -> pd.DataFrame: ...
@overload
def cluster(
    data: PolarsData, *, previous: Previous = None, url: str | None = None, token: str | None = None, **options: Option
) -> "pl.DataFrame": ...
def cluster(
    data: Data, *, previous: Previous = None, url: str | None = None, token: str | None = None, **options: Option
) -> Frame:
    """Finds the communities of a graph, or of vectors.

    Args:
        data: A pandas or Polars frame of edges, a SciPy sparse matrix, a NetworkX or igraph graph, a NumPy array
            of vectors, or the path of a file.
        previous: Earlier labels to start from, whose community numbers are kept: a frame or a path.
        url: A server to send the work to. Without it, the work is done on this machine.
        token: The server's token. The default is the variable EIGENCUT_TOKEN.
        **options: The service's options under their own names, such as k, resolution, method, weight and seed.

    Returns:
        A frame with a row for each node: node, community (-1 for none), and confidence if the method gives one.
        It is a Polars frame for Polars input, and otherwise a pandas frame. Its `attrs` hold the result's figures.

    Raises:
        InputError: The data or the options cannot be used.
        Problem: The work was refused or failed for another reason.
    """
    if url is not None:
        return Client(url, token).cluster(data, previous=previous, progress=None, **options)
    if token is not None or isinstance(previous, Job):
        raise refusal("invalid_option", "a token, and a job as previous, belong to a server: give its url")
    with tempfile.TemporaryDirectory(prefix="eigencut-") as name:
        folder = Path(name)
        upload = prepare(data, spell(options), folder)
        earlier = None if previous is None else prepare_previous(previous, folder)
        labels, job = _command.run(upload, earlier, folder)
    warn_of(job)
    return upload.origin.frame(labels, job, in_order=True)
