"""The shape of everything that the API takes in."""

from typing import Any

from apiflask import Schema
from apiflask.fields import File
from marshmallow import EXCLUDE, ValidationError, fields, post_load, validate

from referee.hints import Strength
from referee.limits import check_name
from referee.matches.saved_game_parser import Clock
from rules.game import Game
from rules.options import Setup
from rules.pieces import Colour, Piece, Size
from rules.table import DIE_FACES, RANKS, SUITS, Card, Die, Stack

SCORED_GAME = "ice-towers"
"""What a photo is scored as, unless another game is named."""

_TALLEST = 90


def _name(**more: Any) -> fields.String:
    return fields.String(validate=check_name, **more)


def _number(**more: Any) -> fields.Integer:
    return fields.Integer(validate=validate.Range(0, 2**31), **more)


class Code(Schema):
    code = fields.String(required=True)


class Standing(Schema):
    host = fields.Boolean(required=True)


class Before(Schema):
    before = fields.Date(required=True)


class Viewer(Schema):
    seat = _number(metadata={"description": "Which of your seats to look from, if you hold several."})


class Hinting(Viewer):
    know = fields.List(fields.String(), load_default=list, metadata={"description": "`key=choice`, of `jottings`."})


class Listing(Viewer):
    corrections = fields.Boolean(load_default=False, metadata={"description": "List corrections to the board instead."})


class Following(Viewer):
    after = fields.String(metadata={"description": "The `tag` last seen. The answer waits until it changes."})


class Page(Schema):
    skip = _number(load_default=0)


class Choices(Schema):
    players = _number()
    options = fields.Dict(fields.String(), load_default=dict)
    stand_ins = fields.Dict(fields.Enum(Colour, by_value=True), fields.List(fields.Enum(Colour, by_value=True)))
    first = _number(load_default=1)


def setup_from(game: Game, choices: dict[str, Any]) -> Setup:
    return game.setup(choices.get("players"), choices["options"], choices.get("stand_ins"), choices["first"])


class Dated(Schema):
    date = _name(load_default="", metadata={"description": "Today, by the phone's clock, as 2026-12-30."})


class Players(Schema):
    names = fields.List(_name(), required=True)


class Pick(Schema):
    player = _number(required=True)
    game = fields.String(required=True)


class Proposal(Choices, Dated):
    seed = _number(metadata={"description": "Decides a random set-up. The same seed gives the same table."})


class Opponents(Schema):
    names = fields.List(_name(), load_default=list)
    computers = fields.List(_number(), load_default=list, metadata={"description": "The seats that Icewatch plays."})
    strength = fields.Enum(Strength, by_value=True, load_default=Strength.MEDIUM)


class NewMatch(Proposal, Opponents):
    game = fields.String(required=True)
    camera = fields.Boolean(metadata={"description": "Whether the server's camera watches it. It does by default."})
    hints = fields.List(_number(), metadata={"description": "The seats that may ask for hints. All, by default."})
    rated = fields.Boolean(metadata={"description": "A rated game has no hints, and no analysis until it is over."})
    clock = fields.Nested(Clock)
    takebacks = fields.Boolean(metadata={"description": "If false, only the host can undo."})


class Revision(Schema):
    revision = _number(required=True, metadata={"description": "The match's `revision` when this was decided."})


class Play(Revision):
    action = fields.String(required=True, validate=validate.Length(max=2000))


class TypedTurn(Revision):
    text = fields.String(required=True, validate=validate.Length(max=2000))


class Attempt(Viewer):
    start = fields.String(required=True)
    end = fields.String(required=True)
    thing = fields.String(load_default="", metadata={"description": "The piece to move, if not the top one."})
    onto = fields.String(load_default="", metadata={"description": "The piece that was tapped at the end, if any."})


class PlaceName(Schema):
    place = fields.String(required=True)
    name = _name(required=True)


class Answer(Revision):
    choice = _number(required=True)


class OnePiece(Schema):
    colour = fields.Enum(Colour, by_value=True, required=True)
    size = fields.String(required=True, validate=validate.OneOf([size.word for size in Size]))

    @post_load
    def _piece(self, data: dict[str, Any], **_: Any) -> Piece:
        return Piece(data["colour"], Size[data["size"].upper()])


class Pieces(Schema):
    pieces = fields.List(fields.Nested(OnePiece), required=True, validate=validate.Length(max=_TALLEST))


class OneStack(Schema):
    pieces = fields.List(fields.Nested(OnePiece), required=True, validate=validate.Length(1, _TALLEST))
    flat = fields.Boolean(load_default=False)
    heading = fields.Float(load_default=0.0)

    @post_load
    def _stack(self, data: dict[str, Any], **_: Any) -> Stack:
        return Stack(tuple(data["pieces"]), (0.0, 0.0), data["flat"], data["heading"] % 360)


class OneCard(Schema):
    rank = fields.String(required=True, validate=validate.OneOf(RANKS))
    suit = fields.String(required=True, validate=validate.OneOf(SUITS))

    @post_load
    def _card(self, data: dict[str, Any], **_: Any) -> Card:
        return Card(data["rank"], data["suit"], (0.0, 0.0))


class OneDie(Schema):
    kind = _name(required=True)
    face = _name(required=True)

    @post_load
    def _die(self, data: dict[str, Any], **_: Any) -> Die:
        return Die(data["kind"], data["face"], (0.0, 0.0))


class Correction(Revision):
    places = fields.Dict(fields.String(), fields.List(fields.Nested(OneStack)), load_default=dict)
    cards = fields.Dict(fields.String(), fields.List(fields.Nested(OneCard)), load_default=dict)
    added = fields.List(
        fields.List(fields.Nested(OneStack)),
        validate=validate.Length(max=10),
        load_default=list,
        metadata={"description": "The stacks of each system or tower that is missing altogether."},
    )
    turn = _number(load_default=None)


class RollCorrection(Revision):
    dice = fields.List(fields.Nested(OneDie), required=True, validate=validate.Length(1, 20))


class Consent(Revision):
    agrees = fields.Boolean(required=True)


class WhoseClock(Schema):
    seat = _number(required=True)


class MoreTime(WhoseClock):
    seconds = fields.Integer(
        required=True,
        validate=[validate.Range(-36_000, 36_000), validate.NoneOf([0], error="Give some seconds.")],
        metadata={"description": "Negative to take time away."},
    )


class Sitting(Schema):
    name = _name(load_default="")


class WhichCamera(Schema):
    class Meta:
        unknown = EXCLUDE  # Pages add the time, so that a browser fetches afresh.

    camera = _number(load_default=None, metadata={"description": "Its `number` in `/api/table`, or else the first."})


class Watching(Schema):
    match = _number(required=True, allow_none=True)
    camera = _number(load_default=None)
    watching = fields.Boolean(load_default=True)
    also = fields.Boolean(load_default=False, metadata={"description": "The match keeps the camera that it has."})
    area = fields.List(
        fields.Float(validate=validate.Range(0, 1)),
        validate=validate.Length(equal=4),
        load_default=[0, 0, 1, 1],
        metadata={"description": "Left, top, right and bottom, as shares of the picture."},
    )


class BoardMarks(Schema):
    spaces = fields.Dict(
        fields.String(),
        fields.List(fields.Float(validate=validate.Range(0, 10**5)), validate=validate.Length(equal=2)),
        required=True,
    )


class PhotoOrCamera(Schema):
    photo = File()
    camera = _number(load_default=None)


class WhichLook(Schema):
    look = fields.String(required=True)


class NewTable(WhichLook, Dated):
    name = _name(load_default="")


class Stacks(Schema):
    stacks = fields.List(fields.Nested(OneStack), required=True, validate=validate.Length(max=10))


class Face(Schema):
    print = _number(required=True, metadata={"description": "Its place among the look's `prints`."})
    name = fields.List(_name(), required=True, metadata={"description": "`card`, rank, suit; or `die`, kind, face."})

    @post_load
    def _checked(self, data: dict[str, Any], **_: Any) -> dict[str, Any]:
        match data["name"]:
            case ["card", rank, _] if rank:
                pass
            case ["die", kind, face] if face in DIE_FACES.get(kind, ()):
                pass
            case _:
                raise ValidationError("Name a card by its rank and suit, or a die by its kind and one of its faces.")
        return data | {"name": tuple(data["name"])}


class Teaching(WhichLook):
    faces = fields.List(fields.Nested(Face), required=True, validate=validate.Length(1, 100))


class Owned(Schema):
    trios = fields.Dict(
        fields.Enum(Colour, by_value=True), fields.Integer(validate=validate.Range(0, 99)), load_default=dict
    )
    lacking = fields.List(_name(), load_default=list, validate=validate.Length(max=100))


class Ranking(Schema):
    name = _name(required=True)
    games = fields.List(fields.String(), required=True, validate=validate.Length(max=500))


class Photo(Schema):
    photo = File(required=True)


class PhotoToScore(Photo, Dated):
    game = fields.String(load_default=SCORED_GAME)


class Pausing(Revision):
    photo = File()


class SavedGame(Dated):
    file = File(required=True, metadata={"description": "It may be given several times, or be a zip file."})
    game = fields.String(load_default="", metadata={"description": "For records that could be of several games."})
