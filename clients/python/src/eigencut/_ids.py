"""Node ids on their way out and back. The service knows only text and integers."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa

_PLAIN_OBJECTS = ("string", "integer", "floating", "mixed-integer-float", "boolean", "empty")


@dataclass(frozen=True)
class Ids:
    """What ids were before they were sent. The default leaves them as the service gives them."""

    type: pa.DataType | None = None
    objects: dict[str, Hashable] = field(default_factory=dict)  # by their text, where they had to become text

    @staticmethod
    def of_type(sent: pa.DataType) -> "Ids":
        plain = sent.value_type if pa.types.is_dictionary(sent) else sent
        is_number = pa.types.is_integer(plain) or pa.types.is_floating(plain)
        return Ids(plain if is_number else pa.string())

    def __or__(self, other: "Ids") -> "Ids":
        """The ids of two columns together."""
        return Ids(self.type if self.type == other.type else None, self.objects | other.objects)

    def cast(self, column: pa.ChunkedArray) -> pa.ChunkedArray:
        """Takes a column of ids, or of lists of them."""
        if self.type is None:
            return column
        return column.cast(pa.list_(self.type) if pa.types.is_list(column.type) else self.type)

    def look_up(self, sent: str | int) -> Hashable:
        return self.objects.get(str(sent), sent)


def encode(values: "pd.Series") -> tuple[pa.Array, Ids]:
    """Sends numbers and text as they are, and other objects, such as tuples, as their text."""
    if isinstance(values.dtype, pd.CategoricalDtype) and not _is_plain(values.cat.categories.to_series()):
        values = values.astype(object)
    if _is_plain(values):
        try:
            array = pa.array(values)
            return array, Ids.of_type(array.type)
        except (pa.ArrowException, OverflowError):
            pass
    try:
        places, distinct = pd.factorize(values)
    except TypeError:  # what cannot be hashed is no id
        return pa.nulls(len(values), pa.string()), Ids()
    texts = [str(value) for value in distinct]
    array = pa.array(texts, pa.string()).take(pa.array(places, mask=places < 0))
    return array, Ids(pa.string(), dict(zip(texts, distinct, strict=True)))


def encode_list(values: Sequence[Hashable]) -> tuple[pa.Array, Ids]:
    return encode(pd.Series(values, dtype=object))


def _is_plain(values: "pd.Series") -> bool:
    if values.dtype != object or pd.api.types.infer_dtype(values) in _PLAIN_OBJECTS:
        return True
    return isinstance(values.iloc[0], list | np.ndarray)  # a vector
