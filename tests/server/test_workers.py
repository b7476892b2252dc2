"""Limits, fairness, cancelling and stopping, as clients see them."""

import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
import requests

from tests.server.lookup.system import slow_sentences
from tests.server.running import SLOW_SENTENCE, predict_request, wait_until

IN_FLIGHT = "tfgec_requests_in_flight"
ENDLESS = SLOW_SENTENCE * 20_000


def start_endless(server, count):
    request = predict_request("tfgec", text=[ENDLESS])
    calls = [server.predictions.Predict.future(request) for _ in range(count)]
    wait_until(lambda: server.metric(IN_FLIGHT) == count)
    return calls


def assert_idle(server):
    wait_until(lambda: server.metric(IN_FLIGHT) == 0)

    def is_still():
        before = len(slow_sentences)
        time.sleep(0.3)
        return len(slow_sentences) == before

    wait_until(is_still, 10)


def test_long_texts_do_not_hold_up_a_short_one_and_stop_when_cancelled(server):
    calls = start_endless(server, 5)
    assert server.correct("He have it.", timeout=10) == "He has it."
    assert all(call.cancel() for call in calls)
    assert_idle(server)


def test_work_stops_when_an_http_client_hangs_up(server):
    with pytest.raises(requests.Timeout):
        server.http("POST", "/v2/check", data={"language": "en", "text": ENDLESS}, timeout=0.5)
    cancelled = 'tfgec_requests_total{api="languagetool_check",code="CANCELLED"}'
    wait_until(lambda: server.metric(cancelled) == 1)
    assert_idle(server)


def test_a_full_queue_refuses_and_then_recovers(run_server, models):
    with run_server(models, max_queue=2) as server:
        calls = start_endless(server, 2)
        reply = server.check(text="Hello.")
        with pytest.raises(grpc.RpcError) as caught:
            server.correct("Hello.")
        for call in calls:
            call.cancel()
        assert (reply.status_code, reply.headers["Retry-After"]) == (429, "1")
        assert caught.value.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
        wait_until(lambda: server.check(text="Hello.").ok)


def test_a_large_request_is_refused(run_server, models):
    with run_server(models, max_request_bytes=1000) as server:
        assert server.check(text="a " * 400).ok
        assert server.check(text="a " * 600).status_code == 413
        chunks = iter([b" " * 600] * 2)
        assert server.http("POST", "/v1/models/tfgec:predict", data=chunks).status_code == 413
        with pytest.raises(grpc.RpcError) as caught:
            server.correct("a " * 600)
        assert caught.value.code() == grpc.StatusCode.RESOURCE_EXHAUSTED


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send SIGTERM")
def test_the_command_logs_no_text_and_finishes_its_requests_on_sigterm(serve_command):
    server = serve_command
    assert server.http("GET", "/v2/check?language=en&text=My+zebra").ok
    assert server.check(text="I crash into the zebra.").status_code == 500
    assert not server.http("POST", "/v1/models/zebra:predict", data="zebra").ok
    with pytest.raises(grpc.RpcError):
        server.correct("I crash into the zebra.")

    text = SLOW_SENTENCE * 300 + "He have a zebra."
    with ThreadPoolExecutor() as pool:
        over_grpc = pool.submit(server.correct, text)
        over_http = pool.submit(server.check, text=text)
        wait_until(lambda: server.metric(IN_FLIGHT) == 2)
        server.process.send_signal(signal.SIGTERM)
        assert over_grpc.result().endswith("He has a zebra.")
        assert len(over_http.result().json()["matches"]) == 1
    assert server.process.wait(60) == 0
    log = server.log.read_text()
    assert "KeyError" in log
    assert "zebra" not in log
