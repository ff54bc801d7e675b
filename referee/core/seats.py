"""Sitting down and getting up. Neither is an event, unless it shows a secret."""

from referee.core.change import Change
from referee.core.events import Kind
from referee.core.inputs import SatDown, SeatFreed
from referee.core.takebacks import announce_shown
from referee.errors import Forbidden
from referee.people import Seat


def sat_down(change: Change, given: SatDown) -> None:
    match, number = change.match, given.seat
    seat = match.seats[number - 1]
    if seat.holder not in (None, given.by.id):
        raise Forbidden("That seat is taken.")
    _reseat(change, number, Seat(given.name or seat.name, given.by.id))
    if match.result:
        return
    last = match.players[number - 1]
    if last != given.by.id and number in match.position.secret_holders():
        if last:
            change.set_out(match.position.without_secret(number), Kind.SET, f"Another phone has taken seat {number}.")
            announce_shown(change, number)
        else:  # As in an imported game, nobody is known to have chosen it.
            change.log(Kind.SECRET, f"{given.by.name} takes seat {number}, and is shown its secret.")
    change.played(number, given.by)


def freed(change: Change, given: SeatFreed) -> None:
    """A host may free anyone's seat, since phones get lost and flat."""
    seat = change.match.seats[given.seat - 1]
    if seat.holder != given.by.id and not given.by.host:
        raise Forbidden("Only its player or the host can free a seat.")
    _reseat(change, given.seat, Seat(seat.name))


def _reseat(change: Change, number: int, seat: Seat) -> None:
    seats = change.match.seats
    change.set(seats=(*seats[: number - 1], seat, *seats[number:]))
