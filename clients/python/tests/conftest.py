"""The tests run the real program. They build it, unless EIGENCUT_BINARY names one."""

import contextlib
import json
import os
import subprocess
import threading
from itertools import combinations
from pathlib import Path

import pandas as pd
import pytest

import eigencut

ROOT = Path(__file__).parents[3]
TOKEN = "token-for-the-tests-0123456789"


@pytest.fixture(scope="session", autouse=True)
def program(tmp_path_factory):
    if "EIGENCUT_BINARY" not in os.environ:
        built = tmp_path_factory.mktemp("bin") / "eigencut"
        subprocess.run(["go", "build", "-o", built, "./cmd/eigencut"], cwd=ROOT, check=True)
        os.environ["EIGENCUT_BINARY"] = str(built)
    return os.environ["EIGENCUT_BINARY"]


@pytest.fixture(scope="session")
def serve(program, tmp_path_factory):
    """Starts a server with flags, and gives its URL and the list that its log fills."""
    tokens = tmp_path_factory.mktemp("server") / "tokens"
    tokens.write_text(f"tester {TOKEN}\n")

    @contextlib.contextmanager
    def start(*flags):
        command = [program, "serve", "--listen=127.0.0.1:0", f"--token-file={tokens}", *flags]
        with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
            entries = map(json.loads, process.stderr)
            url = next(entry["url"] for entry in entries if entry["msg"] == "listening")
            log = []
            reader = threading.Thread(target=log.extend, args=[entries])
            reader.start()
            try:
                yield url, log
            finally:
                process.terminate()
                reader.join()

    return start


@pytest.fixture(scope="session")
def url(serve):
    with serve() as (url, _):
        yield url


@pytest.fixture
def client(url):
    with eigencut.Client(url, token=TOKEN) as client:
        yield client


@pytest.fixture(params=["alone", "server"])
def cluster(request):
    """eigencut.cluster, with and without a server."""
    place = {"url": request.getfixturevalue("url"), "token": TOKEN} if request.param == "server" else {}
    return lambda data, **options: eigencut.cluster(data, **place, **options)


def cliques(ids=range(10)):
    """Two cliques of five, with one edge between them."""
    pairs = [*combinations(range(5), 2), *combinations(range(5, 10), 2), (4, 5)]
    return pd.DataFrame({"source": [ids[u] for u, _ in pairs], "target": [ids[v] for _, v in pairs]})


def groups(labels, column="node"):
    members = {}
    for node, community in zip(labels[column], labels["community"], strict=True):
        members.setdefault(community, set()).add(node)
    return {frozenset(group) for group in members.values()}


def halves(ids=range(10)):
    return {frozenset(ids[:5]), frozenset(ids[5:])}
