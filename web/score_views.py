"""A scored table and an evening, as a page is sent them."""

from dataclasses import asdict

from referee.recognition.score_checks import counts, doubt_could_change_winner, looks_restacked, piece_count
from referee.recognition.scorecards import MOST_PHOTOS, Scorecard
from referee.storage.database import DISK_FULL
from rules import registry
from rules.pieces import pips
from web.drawing import Json, piece_json
from web.services import services


def game_title(game: str) -> Json:
    """A game that is no longer installed goes by its id."""
    found = registry.games().get(game)
    return {"id": game, "name": found.name if found else game}


def score_summary(card: Scorecard) -> Json:
    names, count = services().evenings.names(card.players), piece_count(card)
    in_doubt, restacked = doubt_could_change_winner(card), looks_restacked(card) and not card.by_hand
    winners = [names.get(colour) or colour.capitalize() for colour in card.leaders]
    return {
        "id": card.id,
        "lines": [
            {"colour": colour, "name": names.get(colour, ""), "points": points, "won": colour in card.leaders}
            for colour, points in card.points.items()
        ],
        "verdict": _verdict(winners, in_doubt or (restacked and not card.counted)),
        "check": count
        and {
            "pieces": count.seen.total(),
            "expected": count.expected.total(),
            "points": pips(count.seen.elements()),
            "adds_up": count.seen == count.expected,
        },
        "winner_in_doubt": in_doubt,
        "restacked": restacked,
        "counted": counts(card),
        "by_hand": bool(card.by_hand),
        "thumbnail": f"/api/scores/{card.id}/thumbnail",
    }


def _verdict(winners: list[str], unsure: bool) -> str:
    if len(winners) > 1:
        return f"{' and '.join(winners)} {'seem to tie' if unsure else 'tie'}"
    return f"{winners[0]} {'seems to win' if unsure else 'wins'}" if winners else "No winner"


def score_view(name: str, left_out: str = "") -> Json:
    book = services().scorebook
    tag, card = book.changes.tag, book.card(name)
    rounds = book.round_names(card.evening) if card.evening else []
    doubts = [
        {"text": each.text, "stack": each.stack, "alternatives": [list(map(piece_json, a)) for a in each.alternatives]}
        for each in card.doubts
    ]
    return score_summary(card) | {
        "tag": tag,
        "game": game_title(card.game),
        "date": card.date,
        "photo": _photo(card),
        "scores": dict(card.points) or None,
        "winners": card.leaders,
        "stacks": [asdict(tower) | {"pieces": list(map(piece_json, tower.pieces))} for tower in card.towers],
        "doubts": [{"text": left_out, "stack": None, "alternatives": []}] * bool(left_out) + doubts,
        "next_index": card.next_index,
        "views_left": MOST_PHOTOS - len(card.views),
        "left_out": left_out,
        "notice": _notice(card),
        "evening": card.evening,
        "round": rounds.index(name) + 1 if name in rounds else None,
        "next_round": len(rounds) + 1 if rounds else None,
    }


def _photo(card: Scorecard) -> Json:
    marks = [
        {"outline": outline, "pieces": list(map(piece_json, stack.pieces)), "flat": stack.flat}
        for outline, stack in zip(card.outlines, card.views[0].stacks, strict=True)
    ]
    # A first photo that showed nothing is replaced by the next, which a browser must not take for the same.
    url = f"/api/scores/{card.id}/photo{'' if marks else '?blank'}" if services().scorebook.has_photo(card.id) else None
    return {"url": url, "width": card.size_px[0], "height": card.size_px[1], "marks": marks}


def _notice(card: Scorecard) -> str:
    book = services().scorebook
    if not book.number_of(card.id):
        return f"This score is not saved. {DISK_FULL}" if card.towers else ""
    lost = "This score is saved, but there was no room for its photo. The host can make room under Storage."
    return "" if book.keeps_photo(card.id) else lost


def evening_brief(number: int) -> Json:
    evening = services().evenings.get(number)
    players = services().evenings.names(evening.players)
    return {"id": number, "date": evening.date, "game": game_title(evening.game), "players": players}


def evening_view(number: int) -> Json:
    book, evenings = services().scorebook, services().evenings
    tag, rounds = book.changes.tag, book.rounds(number)
    tally = list(map(asdict, evenings.tally(evenings.get(number), rounds)))
    return evening_brief(number) | {"tag": tag, "tally": tally, "rounds": list(map(score_summary, rounds))}
