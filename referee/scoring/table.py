"""From photos of one table to its score, or its position, and what is in doubt about it."""

import contextlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from referee.positions.belonging import NotThatGame, check_is_of, spares
from referee.positions.equipment import likeliest_equipment
from referee.positions.likeliest import MOST_RIVALS, LikeliestTable, count
from referee.positions.programme import Pieces, Solution
from referee.positions.recognise import recognise
from referee.positions.views import Spot, merge
from referee.scene.view import View
from referee.scoring import wording
from rules.errors import Refused
from rules.game import Game
from rules.layout import Matters, Site
from rules.pieces import Colour, Piece
from rules.state import ImpossibleLayout, State
from rules.table import Table
from vision.reading import Doubt

MARGIN = 2.3
"""Another table is nearly as likely if it is within this surprise: one chance in ten."""

_TALLEST = 60


@dataclass(frozen=True)
class ScoredStack:
    index: int
    """Its index in the first table. Higher ones were seen only in other photos, or added by a correction."""
    pieces: Pieces
    owner: Colour | None = None
    points: int = 0


@dataclass(frozen=True)
class Scoring:
    stacks: tuple[ScoredStack, ...]
    scores: dict[str, int] | None
    """By colour, or by the player's name where colour does not tell. Best first. None in a game without points."""
    winners: tuple[str, ...]
    doubts: tuple[Doubt, ...]
    state: State | None
    """The game as it stands, if the table can be one. No photo shows whose turn it is."""
    next_index: int
    """The index under which a correction adds a stack that no photo showed."""


def score(game: Game, tables: Sequence[Table], corrections: Mapping[int, Sequence[Piece]] | None = None) -> Scoring:
    """Choose the likeliest table that the game's equipment and rules allow, and score it.

    A correction gives what the stack at an index really holds, bottom first: nothing, if it is not there.
    """
    spots, strangers = merge(tables)
    fixed = {index: tuple(pieces) for index, pieces in (corrections or {}).items()}
    while len(spots) in fixed:
        spots.append(Spot({}))
    if not all(0 <= index < len(spots) and len(pieces) <= _TALLEST for index, pieces in fixed.items()):
        raise Refused("That correction is not for a stack on this table.")
    if not spots:
        return Scoring((), None, (), (Doubt("No pyramids were found."),), None, 0)
    seen = {index: spot.stack for index, spot in enumerate(spots) if index not in fixed}
    try:
        check_is_of(game, game.start(), [*seen.values()])
    except NotThatGame as problem:
        return Scoring((), None, (), (Doubt(str(problem)),), None, len(spots))
    spare = {list(seen)[number]: () for number in spares(game.start(), [*seen.values()]) if game.state.OWN_COLOURS}
    scoring = _Scorer(game, spots, spare | fixed, tables[0]).scoring()
    left_out = [
        Doubt(f"Photo {photo + 1} does not seem to show the same table, so it was left out.") for photo in strangers
    ]
    return replace(scoring, doubts=(*left_out, *scoring.doubts))


class _Scorer(LikeliestTable):
    def __init__(self, game: Game, spots: Sequence[Spot], fixed: Mapping[int, Pieces], first: Table) -> None:
        seen = [spot.stack for index, spot in enumerate(spots) if index not in fixed]
        equipment = likeliest_equipment(game, seen, [piece for pieces in fixed.values() for piece in pieces])
        super().__init__(game, equipment, spots, fixed)
        self._first = first

    def scoring(self) -> Scoring:
        best = self.best
        stacks = tuple(
            ScoredStack(index, pieces, *(self.game.state.worth(pieces) or ()))
            for index, pieces in enumerate(best.stacks)
            if pieces
        )
        state, remarks = self._position(best)
        doubts = [*map(Doubt, [miscount] if (miscount := self._miscount(best)) else remarks)]
        doubts += [*self._mistaken_colours(best), *self._rivals(best), *self._poses(best, state)]
        totals = self._totals(best)
        if totals:
            winners = [name for name, points in totals.items() if points == max(totals.values())]
        else:
            outcome = state and state.outcome()
            winners = [state.name(seat).lower() for seat in outcome.winners] if state and outcome else []
        return Scoring(stacks, totals or _seat_scores(state), tuple(winners), tuple(doubts), state, len(self.spots))

    def _position(self, choice: Solution) -> tuple[State | None, list[str]]:
        """The state of the game, and whatever speaks against it."""
        try:
            state = self.gathered(choice)
        except ImpossibleLayout as problem:
            return None, [str(problem)]
        if state:
            return state, []
        view = View(replace(self._first, stacks=tuple(replace(s, odds=None) for s in self.stacks(choice)), faint=()))
        problems = []
        for players in sorted(self.game.counts, key=lambda count: count != self.equipment.setup.players):
            same = players == self.equipment.setup.players
            try:
                found, *others = recognise(self.game, self.equipment.setup if same else self.game.setup(players), view)
            except ImpossibleLayout as problem:
                problems.append(str(problem))
                continue
            close = (each for each in others if each.cost < found.cost + MARGIN / 2 and not found.opening)
            rival = any(each.fit.signature != found.fit.signature for each in close)
            remarks = ["The pieces fit the board in more than one way."] if rival else []
            if found.opening and found.fit.cost > MARGIN:
                remarks.append("This was taken for the opening position, although a few pieces differ from it.")
            if found.state.scores() and not found.opening:
                remarks.append(f"The score of {self.game.name} may depend on captures or play that no photo shows.")
            return found.state, remarks
        return None, problems[:1]

    def _totals(self, choice: Solution) -> dict[str, int]:
        """Each colour's points, in a game that is scored stack by stack."""
        claims = [claim for pieces in choice.stacks if pieces and (claim := self.game.state.worth(pieces))]
        totals = Counter({piece.colour.value: 0 for piece in count(choice)} if claims else {})
        for colour, points in claims:
            totals[colour.value] += points
        return dict(sorted(totals.items(), key=lambda total: (-total[1], total[0])))

    def _result(self, choice: Solution) -> object:
        """What the players would be told. None for a table that cannot be."""
        with contextlib.suppress(ImpossibleLayout):
            return (
                self._totals(choice)
                or ((state := self.gathered(choice)) and state.position())
                or [*map(self.meaning, choice.stacks)]
            )
        return None

    def _miscount(self, choice: Solution) -> str:
        missing, spare = self.miscount(choice)
        return wording.miscount(missing, spare) if missing or spare else ""

    def _rivals(self, best: Solution) -> list[Doubt]:
        """A doubt for each stack that differs in a nearly as likely table with another result."""
        doubts: dict[int, Doubt] = {}
        result, seen = self._result(best), [best]
        for _ in range(MOST_RIVALS):
            if not (rival := self.chooser.rival(seen, best.cost + MARGIN, self.meaning, but_for=doubts)):
                break
            if (other := self._result(rival)) is None or (other == result and not self._loses_a_piece(rival, best)):
                seen.append(rival)
                continue
            for index, (chosen, pieces) in enumerate(zip(best.stacks, rival.stacks, strict=True)):
                if self.meaning(chosen) != self.meaning(pieces):
                    text = wording.might_be(self.spots, index, chosen, pieces)
                    doubts.setdefault(index, Doubt(text, index, (chosen, pieces)))
        return list(doubts.values())

    def _loses_a_piece(self, rival: Solution, best: Solution) -> bool:
        """If so, the piece may really be somewhere that no photo shows, and the result could be anything."""
        return bool(self._miscount(rival)) and count(rival).total() < count(best).total()

    def _mistaken_colours(self, best: Solution) -> Iterator[Doubt]:
        """Light that fools the camera about one piece fools it about all of that colour, and the count still fits."""
        if not self.game.state.OWN_COLOURS:
            return
        in_play = {piece.colour for piece in count(best)}
        layers = [
            (piece.colour, layer)
            for index, (spot, pieces) in enumerate(zip(self.spots, best.stacks, strict=True))
            if index not in self.fixed
            for stack in spot.views.values()
            if len(stack.pieces) == len(pieces)
            for piece, layer in zip(pieces, stack.chances.layers, strict=True)
        ]
        vouched = {piece.colour for pieces in self.fixed.values() for piece in pieces}
        for colour in sorted(in_play - vouched):
            votes = {other: sum(layer.colours[other] for taken, layer in layers if taken == colour) for other in Colour}
            rival = max((other for other in Colour if other not in in_play), key=votes.__getitem__, default=None)
            if rival and votes[rival] > votes[colour] / 2:
                yield Doubt(f"The pieces taken for {colour} may be {rival}.")

    def _poses(self, best: Solution, state: State | None) -> Iterator[Doubt]:
        if state and any(Matters.POSE in place.matters for place in state.layout() if place.site is not Site.AWAY):
            for index, (spot, pieces) in enumerate(zip(self.spots, best.stacks, strict=True)):
                if pieces and index not in self.fixed and 0.1 < spot.stack.chances.flat < 0.9:
                    yield Doubt(
                        f"{wording.naming(self.spots, index, pieces)} may be upright or flat.", index, (pieces,)
                    )


def _seat_scores(state: State | None) -> dict[str, int] | None:
    if state and (scores := state.scores()):
        return {state.name(seat).lower(): scores[seat] for seat in sorted(scores, key=lambda seat: -scores[seat])}
    return None
