"""How an error becomes an answer. Anything that is not listed here is a fault of ours: a 500, and logged."""

from referee.errors import Forbidden, NotFound, OutOfDate, StoreError, TooLarge
from rules.actions import IllegalAction
from rules.errors import Refused
from vision.network import ModelError
from web.auth import NotJoined, TooManyGuesses

OUR_FAULT = "Icewatch itself failed. Its log says where."


class Busy(Refused):
    pass


STATUSES = {
    NotJoined: 401,
    Forbidden: 403,
    NotFound: 404,
    OutOfDate: 409,
    TooLarge: 413,
    IllegalAction: 422,
    TooManyGuesses: 429,
    Busy: 503,
    StoreError: 503,
    ModelError: 503,
    Refused: 400,
}


def status_of(error: Exception) -> int:
    return next(status for kind, status in STATUSES.items() if isinstance(error, kind))
