import json
import threading
import time

import numpy as np
import pytest
from conftest import TOKEN, cliques, groups, halves

import eigencut


def test_a_job_and_its_questions(client):
    ids = [(0, i) for i in range(10)]
    heard = []
    graph = client.store_graph(cliques(ids))
    job = client.submit(graph, k=2, embedding=True).wait(progress=lambda *step: heard.append(step))
    assert heard[-1] == ("done", 1)
    assert groups(job.labels()) == halves(ids)

    rows = job.labels([ids[9], "nobody", ids[0]])
    assert rows["node"].tolist() == [ids[9], ids[0]]
    last, first = rows["community"]
    assert job.labels(community=first)["node"].tolist() == ids[:5]
    assert {central[0] for central in job.communities()["central"]} == {ids[4], ids[5]}
    assert job.embedding()["coordinates"].map(len).tolist() == [2] * 10
    assert job.explain(ids[4])["runner_up"] == last

    placed = job.assign({20: ids[:3], 21: {ids[0]: 1, ids[8]: 5, ids[9]: 5}})
    assert placed[["node", "community"]].to_numpy().tolist() == [[20, first], [21, last]]

    job.delete()
    client.delete_graph(graph)
    with pytest.raises(eigencut.Problem) as refusal:
        job.refresh()
    assert (refusal.value.status, refusal.value.code) == (404, "not_found")


def test_a_series(client):
    for _ in range(3):
        client.cluster(cliques(), k=2, name="every night", previous="@every night")
    runs = list(client.jobs(name="every night", limit=2))
    latest = client.job("@every night")
    assert len(runs) == 3
    assert runs[0].id == latest.id
    assert latest.changes()["status"].tolist() == ["unchanged"] * 2
    assert client.cluster(cliques(), k=2, previous=latest).attrs["changes"]["moved"] == 0


def test_cluster_keeps_nothing(client):
    before = {job.id for job in client.jobs()}
    client.cluster(cliques(), k=2)
    with pytest.raises(eigencut.InputError):
        client.cluster(cliques(), k=99)
    assert {job.id for job in client.jobs()} == before


def test_a_key_gives_one_job(client):
    first, second = (client.submit(cliques(), k=2, idempotency_key="monday") for _ in range(2))
    assert first.id == second.id


def test_a_wrong_token(url):
    with pytest.raises(eigencut.Problem) as refusal:
        eigencut.Client(url, token="wrong").job("@any")
    assert refusal.value.code == "unauthorized"


def test_a_full_queue_is_retried(serve, tmp_path):
    slow = tmp_path / "model.json"
    slow.write_text(json.dumps({"model": {"nodes": 500_000, "communities": 50, "p": 2e-4, "q": 1e-5}}))
    with serve("--workers=1", "--queue-limit=1") as (url, log):
        hasty, patient = eigencut.Client(url, TOKEN, retries=0), eigencut.Client(url, TOKEN)
        running = hasty.submit(slow, k=50, embedding=True)
        while running.refresh().status == "queued":
            time.sleep(0.01)
        waiting = hasty.submit(slow, k=50, embedding=True)
        with pytest.raises(TimeoutError):
            waiting.wait(timeout=0.01)
        with pytest.raises(eigencut.Problem) as refusal:
            hasty.submit(cliques())
        assert refusal.value.code == "queue_full"

        def make_room():
            while sum(entry.get("status") == 429 for entry in log) < 2:
                time.sleep(0.01)
            waiting.cancel()
            running.cancel()

        helper = threading.Thread(target=make_room, daemon=True)
        helper.start()
        assert groups(patient.submit(cliques(), k=2).labels()) == halves()
        helper.join(10)
        with pytest.raises(eigencut.Problem, match="canceled"):
            waiting.wait()
        assert len(list(patient.jobs())) == 3


def test_assign_takes_vectors(client):
    centers = np.array([[0.0, 0, 0, 0], [30, 0, 0, 0]])
    job = client.submit(centers.repeat(20, axis=0) + np.random.default_rng(0).normal(size=(40, 4)), k=2)
    first, last = job.labels()["community"].iloc[[0, -1]]
    assert job.assign(centers[::-1])[["node", "community"]].to_numpy().tolist() == [[0, last], [1, first]]
