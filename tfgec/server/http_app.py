"""The HTTP side of the server: its routes, behind the checks that every request passes."""

import mimetypes
from pathlib import Path

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tfgec.server import http_requests, languagetool_api, rest_api
from tfgec.server.access import ADD_ON_ORIGINS, Access
from tfgec.server.context import Context
from tfgec.server.refusals import Refusal

_PAGE = Path(__file__).with_name("page")
_HEADERS = [
    (b"cache-control", b"no-store"),
    (b"content-security-policy", b"default-src 'self'; frame-ancestors 'none'; base-uri 'none'"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
]


def create_app(context: Context) -> ASGIApp:
    # Some Windows machines map .js to text/plain, and browsers do not run such modules.
    mimetypes.add_type("text/javascript", ".js")
    metrics = http_requests.endpoint(context, "metrics", _metrics)
    app = Starlette(
        routes=[
            *languagetool_api.routes(context),
            *rest_api.routes(context),
            Route("/metrics", metrics),
            Route("/monitoring/prometheus/metrics", metrics),
            Route("/healthz", http_requests.say_ok),
            Route("/", _page),
            Mount("/page", StaticFiles(directory=_PAGE)),
        ]
    )
    with_cors = CORSMiddleware(
        app,
        allow_origins=context.access.origins,
        allow_origin_regex=ADD_ON_ORIGINS,
        allow_methods=["GET", "POST"],
        allow_headers=["*"],
        allow_private_network=True,
    )
    return _Guard(with_cors, context.access)


async def _page(_: Request) -> Response:
    return FileResponse(_PAGE / "index.html")


async def _metrics(context: Context, request: Request) -> Response:
    http_requests.check_key(context, request)
    return Response(generate_latest(context.metrics.registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)


class _Guard:
    """Turns foreign pages away before any work is done, and tells browsers to keep nothing."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        app = self._app
        headers = Headers(scope=scope)
        try:
            self._access.check_browser(headers.get("host", ""), headers.get("origin"))
        except Refusal as refusal:
            app = http_requests.error_response(scope["path"], refusal)
        await app(scope, receive, send_with_headers)
