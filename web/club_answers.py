"""The shape of what the club's pages are sent."""

from typing import Any

from apiflask import Schema
from marshmallow import fields

from web import answers


def _told(description: str) -> dict[str, Any]:
    return {"required": True, "metadata": {"description": description} if description else {}}


def _text(description: str = "", null: bool = False) -> fields.String:
    return fields.String(allow_none=null, **_told(description))


def _whole(description: str = "", null: bool = False) -> fields.Integer:
    return fields.Integer(allow_none=null, **_told(description))


def _flag(description: str = "") -> fields.Boolean:
    return fields.Boolean(**_told(description))


def _real(description: str = "") -> fields.Float:
    return fields.Float(**_told(description))


def _one(kind: type[Schema], description: str = "", null: bool = False) -> fields.Nested:
    return fields.Nested(kind, allow_none=null, **_told(description))


def _many(kind: Any, description: str = "") -> fields.List:
    return fields.List(kind if isinstance(kind, fields.Field) else fields.Nested(kind), **_told(description))


class ImportedFile(Schema):
    name = _text()
    match = _whole("Null if it was refused.", null=True)
    new = _flag("False if it had been imported before.")
    message = _text("Why it was refused.")


class ImportReport(Schema):
    files = _many(ImportedFile)


class StorageUse(answers.Storage):
    scores = _one(answers.Photos)


class GameTitle(Schema):
    id = _text()
    name = _text()


# The library.


class LibraryItem(Schema):
    id = _whole("In the library. `path` has its id among its kind.")
    kind = _text("`match`, `score` or `table`.")
    path = _text("Under `/api`, and among the pages.")
    title = _text()
    date = _text()
    names = _many(fields.String())
    status = _text("The result, or whose turn it is.")
    note = _text()
    over = _flag()
    your_turn = _flag()
    thumbnail = _text()


class NotedItem(LibraryItem):
    pass


class LibraryPage(Schema):
    items = _many(LibraryItem)
    more = _flag()


class StartedMatch(Schema):
    match = _whole()


# The roster.


class RosterMember(Schema):
    id = _whole()
    name = _text()
    retired = _flag()


class KnownGame(GameTitle):
    played = _whole()
    won = _whole()
    ranked = _flag("Whether the player has put it on their list.")


class PlayerRecord(RosterMember):
    title = _text()
    played = _whole()
    won = _whole()
    games = _many(KnownGame)


class GameRating(Schema):
    game = _one(GameTitle)
    rating = _whole()
    deviation = _whole()
    games = _whole()


class ResultsLine(Schema):
    id = _whole("The member's.")
    name = _text()
    played = _whole()
    won = _whole()
    drawn = _whole()
    lost = _whole()
    points = _real()


class PlayerDetails(PlayerRecord):
    opponents = _many(ResultsLine, "This player's results against each.")
    ratings = _many(GameRating)


class SeasonLine(ResultsLine):
    rating = _whole("Today's, if one game was asked for.", null=True)


class SeasonTable(Schema):
    lines = _many(SeasonLine)
    games = _many(GameTitle, "All that have a result.")
    years = _many(fields.String(), "Those that have a result, latest first.")


# Scores.


class ScorePiece(Schema):
    colour = _text()
    size = _text()


class ScoreMark(Schema):
    outline = _many(fields.List(fields.Integer()))
    pieces = _many(ScorePiece, "As the photo was read.")
    flat = _flag()


class ScorePhoto(Schema):
    url = _text("Null if there was no room for it.", null=True)
    width = _whole()
    height = _whole()
    marks = _many(ScoreMark)


class ScoreStack(Schema):
    index = _whole()
    pieces = _many(ScorePiece)
    owner = _text(null=True)
    points = _whole()


class ScoreQuestion(Schema):
    text = _text()
    stack = _whole(null=True)
    alternatives = _many(fields.List(fields.Nested(ScorePiece)))


class ScoreCheck(Schema):
    pieces = _whole()
    expected = _whole()
    points = _whole()
    adds_up = _flag()


class ScoreLine(Schema):
    colour = _text()
    name = _text("Empty if nobody is named for the colour.")
    points = _whole()
    won = _flag()


class ScoreSummary(Schema):
    id = _text()
    lines = _many(ScoreLine)
    verdict = _text()
    check = _one(ScoreCheck, null=True)
    winner_in_doubt = _flag()
    restacked = _flag("Whether the towers look as if they were restacked to be counted.")
    counted = _flag()
    by_hand = _flag()
    thumbnail = _text()


class ScoreAnswer(ScoreSummary):
    tag = _text()
    game = _one(GameTitle)
    date = _text()
    photo = _one(ScorePhoto)
    scores = fields.Dict(fields.String(), fields.Integer(), required=True, allow_none=True)
    winners = _many(fields.String())
    stacks = _many(ScoreStack)
    doubts = _many(ScoreQuestion)
    next_index = _whole()
    views_left = _whole()
    left_out = _text("Why the photo that was just sent was not used.")
    notice = _text("What could not be saved.")
    evening = _whole(null=True)
    round = _whole(null=True)
    next_round = _whole(null=True)


class CountedColours(Schema):
    counters = fields.Dict(fields.String(), fields.Integer(), required=True)


class EveningLine(Schema):
    name = _text("Empty if nobody is named for the colour.")
    colour = _text()
    rounds = _whole()
    wins = _whole()
    points = _whole()


class EveningBrief(Schema):
    id = _whole()
    date = _text()
    game = _one(GameTitle)
    players = fields.Dict(fields.String(), fields.String(), required=True)


class EveningAnswer(EveningBrief):
    tag = _text()
    tally = _many(EveningLine)
    rounds = _many(ScoreSummary)


# Tournaments.


class TournamentBrief(Schema):
    id = _whole()
    name = _text()
    date = _text()
    system = _text()
    game = _one(GameTitle)
    status = _text()
    over = _flag()


class TournamentLine(Schema):
    place = _whole()
    player = _whole()
    name = _text()
    left = _flag()
    points = _real()
    tie_breaks = _many(fields.Float())
    won = _whole()
    drawn = _whole()
    lost = _whole()
    rating = _whole(null=True)


class TournamentTable(Schema):
    table = _whole()
    first = _text("Who moves first.")
    second = _text()
    match = _whole(null=True)
    result = _text(null=True)
    by_hand = _flag()
    provisional = _flag("Its match has ended, and waits to be confirmed.")


class TournamentRound(Schema):
    round = _whole()
    tables = _many(TournamentTable)
    bye = _text(null=True)
    free = _many(fields.String())


class StatedTieBreak(Schema):
    name = _text()
    meaning = _text()


class TournamentAnswer(TournamentBrief):
    tag = _text()
    rules = _many(fields.String())
    tie_breaks = _many(StatedTieBreak)
    standings = _many(TournamentLine)
    rounds = _many(TournamentRound)
    may_direct = _flag()
    may_pair = _flag("Whether the next round is ready to be paired.")
