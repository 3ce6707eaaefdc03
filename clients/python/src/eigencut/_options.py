"""Options as the service spells them. It alone knows their names and values."""

from collections.abc import Mapping

import numpy as np

Option = str | int | float | bool | np.generic | None


def spell(options: Mapping[str, Option]) -> dict[str, str]:
    """None leaves an option out, but `weight=None` ignores the weights, as in NetworkX."""
    spelled = {}
    for name, value in options.items():
        if isinstance(value, bool | np.bool_):
            spelled[name] = str(value).lower()
        elif value is not None:
            spelled[name] = str(value)
        elif name == "weight":
            spelled[name] = "none"
    return spelled


def is_on(options: Mapping[str, str], name: str) -> bool:
    return options.get(name, "").lower() in ("true", "1")
