"""The ways to turn a request down, each with its gRPC and HTTP status as TF Serving pairs them."""

import logging
import traceback

from grpc import StatusCode

from tfgec.errors import TfgecError

logger = logging.getLogger(__name__)


class Refusal(Exception):
    """Its message goes to the client, and never to the log: it may quote the request."""

    code = StatusCode.INTERNAL
    http_status = 500


class Invalid(Refusal):
    code, http_status = StatusCode.INVALID_ARGUMENT, 400


class NoSuchSignature(Refusal):
    code, http_status = StatusCode.FAILED_PRECONDITION, 400


class Unauthenticated(Refusal):
    code, http_status = StatusCode.UNAUTHENTICATED, 401


class Forbidden(Refusal):
    code, http_status = StatusCode.PERMISSION_DENIED, 403


class NotFound(Refusal):
    code, http_status = StatusCode.NOT_FOUND, 404


class TooLarge(Refusal):
    code, http_status = StatusCode.RESOURCE_EXHAUSTED, 413


class Busy(Refusal):
    code, http_status = StatusCode.RESOURCE_EXHAUSTED, 429


class Cancelled(Refusal):
    code, http_status = StatusCode.CANCELLED, 499


class Unavailable(Refusal):
    code, http_status = StatusCode.UNAVAILABLE, 503


def as_refusal(error: Exception) -> Refusal:
    """What to tell the client of any error. A fault of ours is logged without its message."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, TfgecError):  # Such as the server of the networks being down.
        return Unavailable(str(error))
    stack = "".join(traceback.format_tb(error.__traceback__))
    logger.error("A request failed with %s at:\n%s", type(error).__name__, stack.rstrip())
    return Refusal(f"Internal error ({type(error).__name__}). The server's log says where.")
