"""The search as a match uses it: it keeps the beam in step with the match, and starts it afresh when it is lost."""

import copy
from collections.abc import Iterable, Mapping
from dataclasses import replace

from referee.core import inputs
from referee.core.calls import Call
from referee.core.events import Kind
from referee.core.state import MatchState, Start
from referee.core.steps import Continuation
from referee.core.verdicts import Explanation, Verdict
from referee.positions.adjusting import view_of
from referee.positions.belonging import NotThatGame, check_is_of
from referee.positions.placing import Hints
from referee.positions.recognise import NO_BOARD, NotReady, recognise
from referee.scene.fit import PLAIN, Fit
from referee.scene.scene import Role
from referee.scene.transform import Transform, points
from referee.scene.view import View
from referee.search import beam
from referee.search.beam import Beam, Belief
from referee.search.hands import may_judge
from referee.search.judge import Judge, outcome_of
from referee.search.lines import Line, announced
from referee.search.search import Search, Story
from referee.search.second_camera import Scenes, joined
from referee.search.unseen_steps import after_telling
from referee.search.verdicts import BEHIND_THE_GAME, Verdicts, advice, explanation, wait, worded
from rules.actions import Action, Concession
from rules.appearance import look_alike
from rules.errors import Refused
from rules.layout import Matters, Site
from rules.pieces import Piece, showing
from rules.state import ImpossibleLayout
from rules.table import Point, Stack, Table

_OUT_OF_SIGHT = "Some pieces are out of sight."
_PASSED_OVER = 3.5
"""Added to the answers that were not the likeliest, once play has gone on from a question."""


class Follower:
    """Tables and spots are as a reading gives them. All that it holds is belief, so it can be dropped at any time."""

    def __init__(self, bearing: float | None = None) -> None:
        self.obscured = False
        """Whether the last reading was held back, because what a hand hid could change its meaning."""
        self._beam: Beam = ()
        self._hints = Hints(bearing)
        self._last = self._last_shown = Table()
        """The last reading that was judged, and the last of all."""
        self._second: Scenes = ()
        self._last_second: Table | None = None
        self._up_to_date = False
        """Whether nothing has been said or marked since that was judged."""

    def copy(self) -> "Follower":
        return copy.copy(self)

    @property
    def bearing(self) -> float | None:
        return self._beam[0].scene.bearing if self._beam else self._hints.bearing

    # Pictures.

    def see(self, table: Table, match: MatchState, mounted: bool, second: Table | None = None) -> Verdict:
        trial, shown, self._last_shown = self.copy(), self._last_shown, table
        same = (table, table.faint, table.lines) == (self._last, self._last.faint, self._last.lines)
        if self._up_to_date and same and second == self._last_second:
            self.obscured = False
            return Verdict()
        started = match.start is not Start.AWAITED
        other = view_of(second, match.position, started) if second else None
        verdict = trial._judged(view_of(table, match.position, started), match, mounted, other)
        self.obscured = not may_judge(verdict, match, table, self._last, shown)
        if self.obscured:
            return Verdict()
        # Marks that did not fit are forgotten, and the board is where it was thought to be.
        self._hints = Hints(trial._hints.bearing) if trial._beam else trial._hints
        self._beam, self._last, self._up_to_date = trial._beam, table, True
        self._second, self._last_second = trial._second, second
        return replace(verdict, call=verdict.call and worded(verdict.call, match.position))

    def _judged(self, view: View, match: MatchState, mounted: bool, second: View | None) -> Verdict:
        try:
            if match.start is Start.AWAITED or (self._hints.board and _is_unplayed(match)):
                return self._verdict(self._started(view, match), match, second)
            was = beam.allowed(self._beam, match)
            if was and not self._hints.board and _is_mostly_gone(was[0], view):
                return Verdict(call=wait(_OUT_OF_SIGHT))
            if self._hints.board or not (stories := beam.searched(was, view, match, mounted)):
                return self._found_again(view, match, second)
        except (NotReady, NotThatGame) as problem:
            return Verdict(call=wait(str(problem), problem.advice if isinstance(problem, NotReady) else ()))
        best = stories[0]
        if not best.fit.evidence.found and not all(best.fit.evidence.since.same[: len(view.table.stacks)]):
            return Verdict(call=wait(NO_BOARD))
        if _is_unplayed(match) and (opening := self._opening(best, match)):
            return self._verdict(opening, match, second)
        if best.line.muddled and (was[0].line.behind or _only_vanished(best, match)):
            text = BEHIND_THE_GAME if was[0].line.behind else _OUT_OF_SIGHT
            return Verdict(call=wait(text, advice(best, match.position)))
        return self._verdict(stories, match, second, was)

    def _verdict(self, stories: list[Story], match: MatchState, second: View | None, was: Beam = ()) -> Verdict:
        if second:
            stories, self._second = joined(stories, self._second, second, in_play=bool(was))
        best, asked = stories[0], match.call is not None and match.call.kind is Kind.QUESTION
        # Play has gone on from a question, and so takes the answer that it fits best.
        went_on = asked and best.line.is_legal and bool(best.line.fresh)
        unchecked = went_on and Judge(stories).chosen is None
        if went_on:
            costs = (s._replace(cost=s.cost + _PASSED_OVER * (s.line.descent != best.line.descent)) for s in stories)
            stories = sorted(costs, key=lambda story: story.cost)
        judge, self._beam = Judge(stories), beam.kept(stories)
        as_before = was and not any(map(_is_news, judge.offered)) and outcome_of(best) == was[0].line.descent
        if asked and as_before and (len(judge.offered) > 1 or not best.line.is_legal or judge.other_sides()):
            return Verdict()  # The question stands.
        verdicts = Verdicts(judge, match)
        return verdicts.on(judge.chosen, unchecked) if judge.chosen else verdicts.question()

    def _started(self, view: View, match: MatchState) -> list[Story]:
        search, waiting = Search(), match.call is not None and match.call.kind is Kind.WAITING
        for cost, state, fit, opening in recognise(match.game, match.position.setup, view, self._hints, waiting):
            search.start(Line(Continuation(state), cost - fit.cost, opening=opening), fit.evidence)
        stories = search.stories()
        # Pieces that wait to be set out can look like a finished game, which is worth starting only to score it.
        if (state := stories[0].line.state).outcome() and not (state.scores() and len(state.playing()) > 1):
            raise NotReady("The table is not set up yet, or shows a game that is over.")
        return stories if state.outcome() else [story for story in stories if not story.line.state.outcome()]

    def _opening(self, as_play: Story, match: MatchState) -> list[Story]:
        """What looked like the start may only have been a half-finished set-up."""
        line, evidence = as_play.line, as_play.fit.evidence
        in_order = line.is_legal and as_play.fit.unexplained < PLAIN
        moved = line.is_legal and line.fresh
        if (moved and not evidence.since.gained) or (in_order and not moved):
            return []
        try:
            stories = self._started(evidence.view, match)
        except ImpossibleLayout:
            return []
        best = stories[0]
        # A first move that is badly read must not pass for the opening, badly read.
        another = not look_alike(best.line.state, match.position) and (line.muddled or evidence.since.gained)
        # Where the opening is only a bank, any table may pass for it.
        shown = best.fit.in_play or (not in_order and evidence.since.gained > beam.A_FEW)
        return stories if best.line.opening and shown and (best.fit.unexplained < PLAIN or another) else []

    def _found_again(self, view: View, match: MatchState, second: View | None) -> Verdict:
        """With no picture to compare it with, the table must show the official position, or play from it."""
        check_is_of(match.game, match.position, view.table.stacks)
        stories = beam.afresh(view, match, Hints(self.bearing, self._hints.board))
        if self._hints.board and not stories[0].line.is_legal:  # The camera may have moved since the board was marked.
            unmarked = beam.afresh(view, match, Hints(self.bearing))
            stories = unmarked if unmarked[0].line.is_legal and unmarked[0].fit.evidence.found else stories
        best, being_set_out = stories[0], not self._beam or self._beam[0].line.behind
        if not best.fit.evidence.found and any(pairing.item for pairing in best.fit.pairings):
            return Verdict(call=wait(NO_BOARD))
        amiss = best.line.foul and not match.foul_on_the_table
        if amiss and (_only_vanished(best, match) or (best.line.muddled and being_set_out)):
            return Verdict(call=wait(BEHIND_THE_GAME, advice(best, match.position)))
        return self._verdict(stories, match, second)

    def finish(self, match: MatchState) -> Verdict:
        """Close the open turn, if it is more than a roll and the rules allow it to end here."""
        closed = announced(match.recent, at_any_price=match.recent.ends_in_a_played_turn)
        return Verdict((Explanation(closed),) if len(closed.steps) > len(match.recent.steps) else ())

    # What players say.

    def ways_to(self, action: Action, match: MatchState) -> list[Explanation]:
        """Each line on which an action that a phone reports is legal, likeliest first."""
        beliefs = (each.line for each in beam.allowed(self._beam, match))
        lines = [
            Line(match.recent),
            *(line for line in beliefs if line.is_legal and not isinstance(action, Concession)),
        ]
        told = sorted((each for _, each in after_telling(lines, action)), key=lambda line: line.cost)
        if isinstance(action, Concession):
            return [Explanation(line.play) for line in told]
        return [explanation(line, match) for line in told[:8]]

    def hear(self, given: inputs.Input, before: MatchState, after: MatchState) -> None:
        """Catch up with something other than a picture that has changed the match."""
        was, self._up_to_date = beam.allowed(self._beam, before), False
        if not was:
            self._beam = ()
            return
        match given:
            case inputs.Corrected() | inputs.RollCorrected() | inputs.PositionSet(on_the_table=True):
                self._beam, self._second = [beam.vouched_for(was, after)], ()
            case inputs.Answered(choice=choice) if before.alert and not before.alert.choices[choice].takes_back:
                self._second = ()
                self._beam = self._answered(was, before.alert.choices[choice].then, after)
            case _:
                told = [step.action for step in after.recent.steps if step.told and step.revision > before.revision]
                self._beam = self._told(was, told, after, conceded=bool(after.foul))
                if not told and self._beam[0].line.behind:
                    self._beam = beam.from_another_side(was[0].scene, after) or self._beam

    def _answered(self, was: Beam, then: Call | None, after: MatchState) -> Beam:
        if then is None:
            return [beam.vouched_for(was, after)]
        fouls = [
            Belief(replace(line, cost=0.0), scene) for line, scene in was if line.foul and line.state == after.position
        ]
        if after.foul_on_the_table and fouls:
            return fouls[:1]
        return was if then.choices else [Belief(Line(after.recent, behind=True), was[0].scene)]

    def _told(self, was: Beam, actions: list[Action], after: MatchState, conceded: bool) -> Beam:
        """The table is as it was, though the game may not be."""
        beliefs = [each for each in was if each.line.is_legal or conceded] if actions else []
        for action in actions:
            beliefs = [
                Belief(line, beliefs[n].scene) for n, line in after_telling([each.line for each in beliefs], action)
            ]
        beliefs.sort(key=lambda each: each.line.cost)
        if not any(announced(line.play).end == after.position or line.state == after.position for line, _ in beliefs):
            beliefs = [Belief(Line(after.recent), scene) for line, scene in was if line.cost < 1][:4]
        return [beam.after_a_tap(belief) for belief in beliefs[:40]]

    # The board.

    def pin(self, spots: Mapping[str, Point], match: MatchState) -> None:
        """Say where two or more spaces of the board are. The next picture is judged by that, afresh."""
        drawn = _spaces(match)
        if not drawn.keys() >= spots.keys() or len(set(spots.values())) < max(2, len(spots)):
            raise Refused("Pick two or more different spaces of the board.")
        board = Transform.fitted(points(map(drawn.__getitem__, spots)), points(spots.values()), firmness=0.05)
        self._hints, self._up_to_date = Hints(None, board), False

    def spots(self, match: MatchState) -> dict[str, Point]:
        """Where the board's spaces are thought to be, if it has been found."""
        drawn = _spaces(match) if self._hints.board or (self._beam and self._beam[0].scene.found) else {}
        return dict(zip(drawn, self.in_reading(drawn.values()), strict=True))

    def in_reading(self, spots: Iterable[Point]) -> list[Point]:
        """From the layout's millimetres to those of the last reading."""
        board = self._hints.board or (self._beam[0].scene.board if self._beam else Transform())
        return [(spot.real, spot.imag) for spot in board(points(spots)).tolist()]

    def truths(self, table: Table) -> dict[int, tuple[Piece, ...]]:
        """What the stacks of the last table are agreed to be, by index, where the rules read their colours."""
        if not self._beam or not self._beam[0].line.is_legal or self._beam[0].line.behind:
            return {}
        scene = self._beam[0].scene
        if self._beam[0].line.state.setup.stand_ins or table != self._last:
            return {}
        coloured, truths = {place.name for place in scene.layout if Matters.COLOUR in place.matters}, {}
        for index, (stack, seen, role) in enumerate(zip(table.stacks, scene.view.finds, scene.roles, strict=False)):
            if role.place in coloured and seen.at == stack.at and (pieces := _layer_by_layer(role, stack)):
                truths[index] = pieces
        return truths


def _layer_by_layer(role: Role, stack: Stack) -> tuple[Piece, ...]:
    """Empty unless the sizes agree. Where the rules keep no order, it is they that say which piece is which layer."""
    pieces, sizes = [piece for key in role.items for piece in showing(key.pieces)], [p.size for p in stack.pieces]
    if len(role.items) > 1:
        by_size = {piece.size: piece for piece in pieces}
        pieces = [by_size[size] for size in sizes if size in by_size] if len(by_size) == len(pieces) else []
    return tuple(pieces) if [piece.size for piece in pieces] == sizes else ()


def _spaces(match: MatchState) -> dict[str, Point]:
    return {place.name: place.centre for place in match.position.layout() if place.site is Site.FIXED}


def _is_unplayed(match: MatchState) -> bool:
    return match.start is Start.READ and not match.recent.steps


def _is_news(story: Story) -> bool:
    return bool(story.line.fresh or story.line.thrown)


def _is_mostly_gone(belief: Belief, view: View) -> bool:
    """Whether so little of the table shows that the picture is not worth a search, nor worth remembering."""
    scene, now = belief.scene, sum(len(stack.pieces) for stack in view.table.stacks)
    in_play = sum(len(stack.pieces) for stack, role in zip(scene.view.finds, scene.roles, strict=False) if role.items)
    if not (view.table.stacks or view.table.cards):
        return len(scene.view.things) > beam.A_FEW
    return not belief.line.behind and in_play > 2 * beam.A_FEW and now <= in_play / 2


def _only_vanished(story: Story, match: MatchState) -> bool:
    return Fit(story.fit.evidence, match.position.layout()).only_lacks_pieces
