"""The shape of what a match's page is sent. The pages' types are made from it."""

from typing import Any

from apiflask import Schema
from marshmallow import fields, validate

from referee.core.events import CALLS, Kind
from rules.actions import Source
from rules.layout import Site
from rules.pieces import Colour, Size


def _field(kind: Any, about: str = "", null: bool = False, optional: bool = False) -> Any:
    """`kind` is a type, a schema, a list of one kind, or a tuple of the words that it may be."""
    given: dict[str, Any] = {"required": not optional, "allow_none": null}
    given["metadata"] = {"description": about} if about else {}
    if isinstance(kind, list):
        return fields.List(_field(kind[0]), **given)
    if isinstance(kind, tuple):
        return fields.String(validate=validate.OneOf(list(map(str, kind))), **given)
    if kind is dict:
        return fields.Dict(fields.String(), fields.String(), **given)
    simple = {str: fields.String, int: fields.Integer, float: fields.Float, bool: fields.Boolean}
    return simple[kind](**given) if kind in simple else fields.Nested(kind, **given)


def _optional(kind: Any, about: str = "") -> Any:
    return _field(kind, about, optional=True)


_POINT = [float]


class PlainAnswer(Schema):
    """It only describes. Going over every field again would cost more than building the answer, so tests check it."""

    def dump(self, obj: Any, *, many: bool | None = None) -> Any:
        return obj


class DrawnPiece(Schema):
    colour = _field(tuple(Colour))
    size = _field(tuple(size.word for size in Size))


class DrawnStack(Schema):
    pieces = _field([DrawnPiece], "Bottom first.")
    at = _field(_POINT)
    flat = _field(bool)
    heading = _field(float)


class DrawnCard(Schema):
    rank = _field(str, "Empty if it is face down.")
    suit = _field(str)
    at = _field(_POINT)
    heading = _field(float)


class DrawnDie(Schema):
    kind = _field(str)
    face = _field(str)
    at = _field(_POINT)


class DrawnShape(Schema):
    outline = _field([_POINT])
    fill = _field(str)


class DrawnText(Schema):
    text = _field(str)
    at = _field(_POINT)


class DrawnCaution(Schema):
    short = _field(str)
    text = _field(str)


class BankSlot(DrawnPiece):
    things = _field([str], "The ids of the pieces in it.")


class DrawnPlace(Schema):
    name = _field(str)
    label = _field(str)
    titled = _field(bool, "Whether its label is more than its name.")
    site = _field(tuple(Site))
    owner = _field(int, null=True)
    at = _field(_POINT)
    outline = _field([_POINT])
    fill = _field(str, null=True)
    colour_matters = _field(bool)
    order_matters = _field(bool)
    sequence_matters = _field(bool)
    stacks = _field([DrawnStack])
    cards = _field([DrawnCard])
    dice = _field([DrawnDie])
    caption = _optional(str, "What to write on it.")
    stays = _optional(bool, "A loose place that is drawn even when it is empty.")
    cell = _optional([int], "Its row, counted from seat 1, and its column.")
    cautions = _optional([DrawnCaution])
    renamable = _optional(bool)
    slots = _optional([[BankSlot]], "A row for each size.")
    counters = _optional(bool, "Its dice only stand in for counters.")
    hidden = _optional(bool, "It would tell a player nothing.")


class DrawnTable(Schema):
    places = _field([DrawnPlace])
    markings = _field([DrawnShape])
    overlays = _field([DrawnShape])
    files = _field([DrawnText])
    ranks = _field([DrawnText])
    sides = _field([float], "For each seat, the degrees anticlockwise that bring its side nearest.")
    regions = _field([DrawnText])
    stretch = _field(float, "How much deeper than it is to draw it.")
    starry = _field(bool, "Whether its cells are star systems.")
    rows = _field([int], "The rows of cells that keep their room while they are empty.")
    links = _field([[str]], "Pairs of places.")


class SeatView(Schema):
    number = _field(int)
    name = _field(str)
    role = _field(str, "What the rules call it.")
    holder = _field(("you", "other", "icewatch"), null=True)
    yours = _field(bool, "Whether you may play it.")
    to_act = _field(bool)
    score = _field(int, null=True)
    won = _field(bool)
    out = _field(bool)
    offers_draw = _field(bool)


class EventView(Schema):
    revision = _field(int)
    kind = _field(tuple(Kind))
    text = _field(str)
    spoken = _field(str, "What to say aloud, if not its text.", null=True)
    at = _field(float, null=True)
    clocks = _field([float], null=True)
    final = _field(bool)
    under_way = _field(bool)
    unchecked = _field(bool)
    photo = _field(str, null=True)
    photo_not_kept = _field(bool)


class CropView(Schema):
    url = _field(str)
    width = _field(int)
    height = _field(int)
    box = _field([int], "Left, top, width and height.")


class ChoiceView(Schema):
    label = _field(str)
    table = _field(DrawnTable, null=True)


class AlertView(Schema):
    kind = _field(CALLS)
    text = _field(str)
    advice = _field([str])
    choices = _field([ChoiceView])
    played_on = _field(bool)
    before = _field(CropView, null=True)
    after = _field(CropView, null=True)


class RequestView(Schema):
    text = _field(str)
    waiting = _field([int])
    yours = _field(bool)
    may_answer = _field(bool)


class ClocksView(Schema):
    seconds_left = _field([float])
    running = _field([int])
    increment = _field(float)
    pressed = _field(bool, "Whether players press them.")
    may_press = _field(int, null=True)
    may_claim = _field([int])
    may_change = _field(bool)


class TimerView(Schema):
    seconds_left = _field(float, "Null until it is started.", null=True)


class JottingView(Schema):
    key = _field(str)
    label = _field(str)
    choices = _field([str])
    most = _field(int)


class RolledDie(Schema):
    kind = _field(str)
    face = _field(str)
    faces = _field([str])


class Correctable(Schema):
    cards = _field(bool)
    colours = _field(bool)
    added = _field(bool)
    dice = _field([RolledDie])


class StackInPhoto(Schema):
    outline = _field([_POINT])
    pieces = _field([DrawnPiece])
    flat = _field(bool)


class PrintInPhoto(Schema):
    outline = _field([_POINT])
    label = _field(str)
    die = _field(bool)
    read_as = _field([str], null=True)


class PhotoView(Schema):
    url = _field(str)
    marks = _field([StackInPhoto], "Null for a stored photo, which has only its `url`.", null=True)
    width = _optional(int)
    height = _optional(int)
    prints = _optional([PrintInPhoto])
    token = _optional(bool)
    hidden = _optional([[_POINT]])
    grid = _optional([_POINT])


class CameraView(Schema):
    present = _field(bool)
    watching = _field(bool)
    obscured = _field(bool)
    problem = _field(str)
    may_put_away = _field(bool)


class MatchGame(Schema):
    id = _field(str)
    name = _field(str)


class MatchView(PlainAnswer):
    id = _field(int)
    tag = _field(str)
    revision = _field(int)
    moved_at = _field(int)
    game = _field(MatchGame)
    seats = _field([SeatView])
    viewer = _field(int, "The seat whose secrets are shown.", null=True)
    has_secrets = _field(bool)
    rated = _field(bool)
    turn = _field(int)
    your_turn = _field(bool)
    position = _field(str)
    status = _field(str)
    notes = _field([str])
    terms = _field(dict, "Words of the game, each with what it means.")
    over = _field(bool)
    conceded = _field(bool, "Whether it ended by a resignation or on time.")
    provisional = _field(bool)
    paused = _field(bool)
    may_act = _field(bool)
    may_rule = _field(bool)
    may_undo = _field(bool)
    may_correct_board = _field(bool)
    has_hints = _field(bool)
    may_hint = _field(bool)
    may_analyse = _field(bool)
    jottings = _field([JottingView])
    clocks = _field(ClocksView, null=True)
    timer = _field(TimerView, null=True)
    correctable = _field(Correctable)
    table = _field(DrawnTable)
    changed = _field([str], "The places that the last move changed.")
    alert = _field(AlertView, null=True)
    request = _field(RequestView, null=True)
    notices = _field([str])
    recent = _field([EventView])
    photo = _field(PhotoView, null=True)
    camera = _field(CameraView)


class TapTarget(Schema):
    place = _optional(str, "Given for a tap on the table.")
    things = _optional([str], "The ids of which any will do, if not the whole place: `STACK.LEVEL` or `card-N`.")
    label = _optional(str, "Given for a button.")
    question = _optional(str)
    stacks = _optional([DrawnStack])
    plain = _optional(bool)
    shapes = _optional([DrawnShape])
    die = _optional(DrawnDie)


class LegalAction(Schema):
    text = _field(str)
    seat = _field(int)
    source = _field(tuple(Source))
    says = _field(str)
    places = _field([str])
    steps = _field([[str]])
    verb = _field(str)
    gestures = _field([[int]], "The ways to enter it by touch, each a run of `targets`.")


class LegalActions(PlainAnswer):
    revision = _field(int)
    may_roll = _field(bool)
    actions = _field([LegalAction])
    targets = _field([TapTarget])
    example = _field(str, "One of them in the game's notation.")


class Objection(PlainAnswer):
    rule = _field(str, "Empty if the rules can make nothing of it.")


class HintAnswer(PlainAnswer):
    revision = _field(int)
    steps = _field([str])
    why = _field(str)
    warnings = _field([str])
    places = _field([str])
    actions = _field([str])


# The analysis board.


class TurnView(Schema):
    number = _field(int, "As in the record. Null for the opening, a correction or a stated result.", null=True)
    notation = _field(str)
    words = _field(str)
    actions = _field([str])
    finished = _field(bool)


class MoveListView(PlainAnswer):
    moved_at = _field(int)
    why_no_review = _field(str, "Empty if Icewatch can judge and play this game.")
    turns = _field([TurnView], "The opening comes first. A position is known by its place in this list.")


class AnalysedPosition(PlainAnswer):
    at = _field(int)
    variation = _field([TurnView])
    viewer = _field(int, "The seat whose secrets are shown.", null=True)
    seats = _field([SeatView])
    status = _field(str)
    notes = _field([str])
    over = _field(bool)
    table = _field(DrawnTable)
    changed = _field([str])
    legal = _field(LegalActions)


class TurningPointView(Schema):
    at = _field(int, "The position before the turn.")
    seat = _field(int)
    text = _field(str)
    better = _field(TurnView, null=True)
    taps = _field([[TapTarget]], "What each of the better turn's actions touches on the table.")


class Judgement(PlainAnswer):
    moved_at = _field(int)
    prospects = _field([[float]], "For each position, how each seat stands: from 0, lost, to 1, won.")
    turning_points = _field([TurningPointView])
