"""Requests to the service, with retries."""

from collections.abc import Mapping, Sequence
from typing import BinaryIO

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from ._problems import Document, Problem, problem_of

_CONNECT_SECONDS = 30


class Connection:
    def __init__(self, url: str, token: str | None, retries: int, timeout: float) -> None:
        self.url = url.rstrip("/")
        self._timeout = (min(_CONNECT_SECONDS, timeout), timeout)
        self._token = token
        self._session = requests.Session()
        self._session.auth = self._authorize  # a header of the session would give way to ~/.netrc
        # Every request may be repeated: a submission carries an idempotency key.
        retry = Retry(
            total=retries,
            connect=min(retries, 3),
            other=0,
            allowed_methods=None,
            status_forcelist=(429, 503),
            backoff_factor=0.25,
            backoff_max=10,
            backoff_jitter=0.25,
            raise_on_status=False,
        )
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, HTTPAdapter(max_retries=retry))

    def _authorize(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self._token:
            request.headers["Authorization"] = f"Bearer {self._token}"
        return request

    def close(self) -> None:
        self._session.close()

    def request(
        self,
        method: str,
        path: str,
        query: Mapping[str, str] | None = None,
        *,
        json: Document | None = None,
        body: BinaryIO | None = None,
        files: Sequence[tuple[str, tuple[str, bytes]]] | None = None,
        key: str | None = None,
    ) -> requests.Response:
        """Raises a Problem for every answer that is no success."""
        response = self._session.request(
            method,
            self.url + path,
            params=query,
            json=json,
            data=body,
            files=files,
            headers={"Idempotency-Key": key} if key else None,
            timeout=self._timeout,
            allow_redirects=False,
        )
        if response.status_code < 300:
            return response
        if response.headers.get("Content-Type", "").startswith("application/problem+json"):
            raise problem_of(response.json())
        detail = f"the answer is {response.status_code} {response.reason}, and not from eigencut: check the URL"
        raise Problem({"status": response.status_code, "code": "unexpected_answer", "detail": detail})

    def get(self, path: str, query: Mapping[str, str] | None = None) -> Document:
        document: Document = self.request("GET", path, query).json()
        return document
