"""The service's problems as exceptions, and its notes as warnings."""

import inspect
import warnings
from collections.abc import Mapping
from typing import Any

# An object of the HTTP interface. openapi.yaml gives its members.
Document = dict[str, Any]


class Note(UserWarning):
    """Says what was left out of the input, or why a result deserves doubt."""


class Problem(Exception):
    """A refusal, or a job's failure.

    Programs act on `code`. `line` or `row` locates a fault in the input, from 1. Each of `fixes` is a set of options
    that would settle the problem, as in `cluster(edges, **problem.fixes[0])`.
    """

    def __init__(self, document: Mapping[str, Any]) -> None:
        super().__init__(document)
        self.code: str = document["code"]
        self.detail: str = document["detail"]
        self.status: int | None = document.get("status")
        self.line: int | None = document.get("line")
        self.row: int | None = document.get("row")
        self.fixes: list[dict[str, str]] = document.get("fixes", [])

    def __str__(self) -> str:
        return self.detail


class InputError(Problem, ValueError):
    """A problem with the data or the options. The same call will fail again."""


def problem_of(document: Mapping[str, Any]) -> Problem:
    return InputError(document) if document.get("status") in (400, 422) else Problem(document)


def refusal(code: str, detail: str, *fixes: dict[str, str]) -> InputError:
    """For a fault that shows before anything is sent."""
    return InputError({"status": 400, "code": code, "detail": detail, "fixes": list(fixes)})


def ambiguous(subject: str, *layouts: str) -> InputError:
    advice = " or ".join(f'input="{layout}"' for layout in layouts)
    detail = f"{subject} can be read in several ways: give {advice}"
    return refusal("ambiguous_input", detail, *({"input": layout} for layout in layouts))


def warn(note: str) -> None:
    """Blames the nearest caller outside this package."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(note, Note, stacklevel=level)


def warn_of(job: Document) -> None:
    for note in job["graph"]["notes"] + job["result"]["notes"]:
        warn(note)
