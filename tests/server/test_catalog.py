"""Versions coming and going, here and behind `--server`."""

import contextlib
import shutil
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

from tests.server import lookup
from tests.server.running import SLOW_SENTENCE, wait_until
from tfgec import Corrector, Settings
from tfgec.errors import TfgecError
from tfgec.runtime import store
from tfgec.runtime.remote import RemotePredictor
from tfgec.server.catalog import Catalog

PAST = lookup.TABLE | {"have": "had"}


@contextlib.contextmanager
def under_load(correct):
    """Correct numbered texts from several threads. Gives the verbs that came back, in order."""
    verbs, stop = [], threading.Event()

    def client(number):
        for count in range(100_000):
            name, verb, _ = correct(f"No{number}x{count} have it.").split()
            assert name == f"No{number}x{count}"
            verbs.append(verb)
            if stop.wait(0.005):
                return

    with ThreadPoolExecutor() as pool:
        clients = [pool.submit(client, number) for number in range(3)]
        try:
            wait_until(lambda: verbs)
            yield verbs
        finally:
            stop.set()
            for finished in clients:
                finished.result()


def test_a_new_version_takes_over_with_no_failed_request(run_server, own_models):
    with run_server(own_models) as server, under_load(server.correct) as verbs:
        lookup.write_model(own_models / "lookup/2", PAST)
        wait_until(lambda: "had" in verbs)
        shutil.copytree(own_models / "lookup/2", own_models / "lookup/10")
        wait_until(lambda: server.states("lookup") == {10: "AVAILABLE", 2: "AVAILABLE"})
    assert set(verbs) == {"has", "had"}


def test_a_broken_version_is_logged_and_the_old_one_stays(run_server, own_models, caplog):
    with run_server(own_models) as server, under_load(server.correct) as verbs:
        graph = (own_models / "lookup/1" / store.SAVED_MODEL).read_bytes()
        draft = shutil.copytree(own_models / "lookup/1", own_models / "draft")
        (draft / store.SAVED_MODEL).write_bytes(graph[:100])
        draft.rename(own_models / "lookup/2")
        wait_until(lambda: server.states("lookup") == {2: "END", 1: "AVAILABLE"})
        assert caplog.text.count("Cannot load lookup version 2") == 1

        (own_models / "lookup/2" / store.SAVED_MODEL).write_bytes(graph)
        wait_until(lambda: server.states("lookup")[2] == "AVAILABLE")
        shutil.rmtree(own_models / "lookup/2")
        wait_until(lambda: server.states("lookup") == {1: "AVAILABLE"})
    assert set(verbs) == {"has"}


def test_a_version_that_fails_its_warm_up_is_broken(run_server, own_models):
    lookup.write_model(own_models / "lookup/2", warm_up_id=99)
    with run_server(own_models) as server:
        assert server.states("lookup") == {2: "END", 1: "AVAILABLE"}


def test_displaced_versions_are_freed(own_models):
    catalog = Catalog(own_models, "lookup", partial(Corrector, settings=Settings()))
    old = [weakref.ref(model.version().servable) for model in catalog.models()]
    old.append(weakref.ref(old[-1]()._session.graph))
    for number in "2", "3":
        shutil.copytree(own_models / "lookup/1", own_models / "lookup" / number)
    catalog.refresh()
    assert [reference() for reference in old] == [None] * 3


def test_a_folder_is_served_with_no_export(run_server, models, tmp_path):
    with run_server(tmp_path / "none", system=str(models / "lookup/1")) as server:
        assert server.correct("He have it.") == "He has it."
        assert server.states("lookup") == {1: "AVAILABLE"}


def test_remote_edits_are_those_made_in_process(server, models):
    text = "He have teh book. It depends of me, and i know."
    local = Corrector(models / "lookup/1", settings=Settings()).check(text)
    assert Corrector(models / "lookup/1", server.grpc, settings=Settings()).check(text) == local
    assert len(local) == 4


def test_a_new_vocabulary_never_meets_old_ids(run_server, own_models, models):
    with (
        run_server(own_models) as back,
        run_server(own_models, server=back.grpc) as front,
        under_load(front.correct) as verbs,
    ):
        old = Corrector(models / "lookup/1", back.grpc, settings=Settings())
        lookup.write_model(own_models / "lookup/2", PAST, ["?", *reversed(lookup.WORDS[1:])])
        wait_until(lambda: "had" in verbs)
        assert old.correct("He have it.") == "He has it."
        shutil.rmtree(own_models / "lookup/1")
        wait_until(lambda: 1 not in back.states("lookup"))
        with pytest.raises(TfgecError, match="another vocabulary"):
            Corrector(models / "lookup/1", back.grpc)
    assert set(verbs) == {"has", "had"}


def test_replicas_share_the_calls_and_one_may_be_killed(server, serve_command, models):
    replicas = f"{server.grpc},{serve_command.grpc}"
    corrector = Corrector(models / "lookup/1", replicas, settings=Settings())
    served = 'tfgec_requests_total{api="grpc_predict",code="OK"}'
    before = server.metric(served)
    with under_load(corrector.correct) as verbs:
        wait_until(lambda: min(serve_command.metric(served), server.metric(served) - before) > 20)
        serve_command.process.kill()
        count = len(verbs)
        wait_until(lambda: len(verbs) > count + 50)
    assert set(verbs) == {"has"}


def test_a_remote_call_has_a_deadline(server):
    predictor = RemotePredictor(server.grpc, "tfgec", store.TEXT_SIGNATURE, deadline=0.1)
    with pytest.raises(TfgecError, match="did not answer in time"):
        predictor.predict({"text": np.array([SLOW_SENTENCE * 1000], object)})


def test_a_wrong_server_gets_a_message(run_server, models):
    with run_server(models) as server, pytest.raises(TfgecError, match="does not serve 'other'"):
        RemotePredictor(server.grpc, "other", "")
    with pytest.raises(TfgecError, match="cannot be reached"):
        RemotePredictor(server.grpc, "lookup", "")
    for address in "127.0.0.1", "http://127.0.0.1:8500", "127.0.0.1:port", f"{server.grpc},":
        with pytest.raises(TfgecError, match="HOST:PORT"):
            RemotePredictor(address, "lookup", "")
