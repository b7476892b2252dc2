"""What the HTTP APIs share: reading a body, running a job for a client, and writing errors."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from typing import Any

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response

from tfgec.server.context import Context
from tfgec.server.refusals import Busy, Cancelled, Invalid, Refusal, TooLarge, Unauthenticated
from tfgec.server.workers import Job

Handler = Callable[[Context, Request], Awaitable[Response]]

_ERROR_HEADERS: dict[type[Refusal], dict[str, str]] = {
    Busy: {"Retry-After": "1"},
    Unauthenticated: {"WWW-Authenticate": "Bearer"},
}


def endpoint(
    context: Context, api: str, handler: Handler
) -> Callable[[Request], Awaitable[Response]]:
    """Count a handler's requests under `api`, and answer its errors in that API's form."""

    async def answer(request: Request) -> Response:
        try:
            with context.metrics.request(api):
                return await handler(context, request)
        except Refusal as refusal:
            return error_response(request.scope["path"], refusal)

    return answer


def error_response(path: str, refusal: Refusal) -> Response:
    headers = _ERROR_HEADERS.get(type(refusal))
    message = str(refusal).encode(errors="replace").decode()
    if path.startswith("/v1/"):
        return JSONResponse({"error": message}, refusal.http_status, headers)
    return PlainTextResponse(f"Error: {message}", refusal.http_status, headers)


def check_key(context: Context, request: Request, api_key: str = "") -> None:
    context.access.check_key(request.headers.get("authorization", ""), api_key)


async def read_body(context: Context, request: Request) -> bytes:
    limit = context.options.max_request_bytes
    too_large = TooLarge(f"A request may have {limit} bytes at most. Send the text in parts.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                raise too_large
    except ClientDisconnect:
        raise Cancelled from None
    return bytes(body)


def parse_object(text: str | bytes, name: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Invalid(f"{name} is not valid JSON: {error}") from None
    if not isinstance(value, dict):
        raise Invalid(f"{name} must be a JSON object.")
    return value


async def respond(context: Context, request: Request, body: bytes, job: Job[object]) -> Response:
    """Answer with a job's result as JSON, unless the client hangs up first."""

    def to_json() -> Job[bytes]:
        return json.dumps((yield from job), ensure_ascii=False, separators=(",", ":")).encode()

    size = len(body) + len(request.scope["query_string"])
    work = asyncio.ensure_future(context.workers.run(to_json(), size))
    # The body has been read, so the next message can only say that the client has gone.
    hang_up = asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([work, hang_up], return_when=asyncio.FIRST_COMPLETED)
        if not work.done():
            raise Cancelled
        return Response(work.result(), media_type="application/json")
    finally:
        work.cancel()
        hang_up.cancel()


async def say_ok(_: Request) -> Response:
    return PlainTextResponse("OK")
