import socket

import grpc
import pytest
import trustme

from tfgec import Corrector, Settings
from tfgec.cli.main import main
from tfgec.errors import TfgecError
from tfgec.server.access import Access
from tfgec.server.options import Options
from tfgec.server.refusals import Forbidden


@pytest.mark.parametrize(
    "origin", ["https://example.org", "null", "http://127.0.0.1:1", "chrome-extension://other"]
)
def test_a_foreign_page_is_refused(server, origin):
    reply = server.check({"Origin": origin}, text="He have it.")
    assert reply.status_code == 403
    assert "access-control-allow-origin" not in reply.headers


def test_the_add_on_and_listed_origins_may_read(run_server, models):
    with run_server(models, allow_origin=("https://Example.org/",)) as server:
        for origin in [
            "https://example.org",
            "chrome-extension://oldceeleldhonbafppcapldpdifcinji",
            "moz-extension://0a1b2c3d-0000-4000-8000-0123456789ab",
        ]:
            reply = server.check({"Origin": origin}, text="He have it.")
            assert reply.ok
            assert reply.headers["access-control-allow-origin"] == origin
            headers = {"Origin": origin, "Access-Control-Request-Method": "POST"}
            assert server.http("OPTIONS", "/v2/check", headers=headers).ok


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8501", 200),
        ("[::1]:8501", 200),
        ("example.org", 403),
        ("localhost.example.org", 403),
        ("192.0.2.1", 403),
    ],
)
def test_a_foreign_host_header_is_refused(server, host, status):
    assert server.http("GET", "/", headers={"Host": host}).status_code == status


def test_an_open_server_goes_by_addresses_and_listed_names():
    access = Access(Options(host="0.0.0.0", api_key="k", allow_host=("Grammar.example.org",)))
    access.check_browser("192.0.2.1:8501", None)
    access.check_browser("grammar.example.org", "https://grammar.example.org")
    with pytest.raises(Forbidden):
        access.check_browser("example.org", None)


def test_mistakes_in_the_command_end_it_at_once(capsys, monkeypatch, tmp_path):
    monkeypatch.delenv("TFGEC_API_KEY", raising=False)
    (tmp_path / "empty").write_text("\n")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for arguments, cause in [
            ("--host 0.0.0.0", "--allow-unauthenticated"),
            (f"--host 0.0.0.0 --api-key-file {tmp_path}/empty", "one API key"),
            (f"--grpc-port 0 --http-port {taken.getsockname()[1]}", "cannot listen on port"),
            (f"--models {tmp_path}/none", "no folder"),
            ("--tls-cert a.pem", "--tls-key"),
        ]:
            assert main(["serve", *arguments.split()]) == 2
            assert cause in capsys.readouterr().err


def test_the_key_guards_every_api(run_server, models, monkeypatch):
    bearer = {"Authorization": "Bearer secret"}
    with run_server(models, api_key="secret") as server:
        for path in "/v1/models/tfgec", "/v1/models/tfgec/metadata", "/metrics":
            assert server.http("GET", path).status_code == 401
            assert server.http("GET", path, headers=bearer).ok
        assert server.http("POST", "/v1/models/tfgec:predict", json={}).status_code == 401
        assert server.check(text="a", apiKey="sécret").status_code == 401
        assert server.check(text="a", apiKey="secret").ok
        assert server.http("GET", "/healthz").ok
        with pytest.raises(grpc.RpcError) as caught:
            server.correct("a", metadata=[("authorization", "Bearer wrong")])
        assert caught.value.code() == grpc.StatusCode.UNAUTHENTICATED

        with pytest.raises(TfgecError, match="TFGEC_SERVER_KEY"):
            Corrector(models / "lookup/1", server.grpc)
        monkeypatch.setenv("TFGEC_SERVER_KEY", "secret")
        remote = Corrector(models / "lookup/1", server.grpc, settings=Settings())
        assert remote.correct("He have it.") == "He has it."


def test_tls_covers_both_ports(run_server, models, tmp_path, monkeypatch):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    both = tmp_path / "server.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(both)
    with run_server(models, tls_cert=both, tls_key=both) as server:
        assert server.url.startswith("https://")
        assert server.http("GET", "/v2/languages", verify=tmp_path / "ca.pem").ok
        with pytest.raises(TfgecError, match="cannot be reached"):
            Corrector(models / "lookup/1", server.grpc)
        monkeypatch.setenv("GRPC_DEFAULT_SSL_ROOTS_FILE_PATH", str(tmp_path / "ca.pem"))
        remote = Corrector(models / "lookup/1", f"tls://{server.grpc}", settings=Settings())
        assert remote.correct("He have it.") == "He has it."
