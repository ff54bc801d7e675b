"""A judgement, in the words and choices that the players are given."""

import math
from collections.abc import Sequence
from dataclasses import replace

from referee.core.calls import Call, Choice, Ruling, none_of_these
from referee.core.events import Kind
from referee.core.state import MatchState, Start
from referee.core.steps import Continuation, sentences
from referee.core.verdicts import Explanation, Verdict
from referee.positions.placing import SAME_SIDE
from referee.positions.recognise import needs_checking
from referee.scene.fit import NOTABLE, PLAIN, Fit
from referee.scene.redrawing import Redrawing
from referee.scene.transform import apart
from referee.search.fouls import NO_LEGAL_PLAY, left_standing
from referee.search.judge import Judge
from referee.search.lines import Footing, Line, announced
from referee.search.search import Story
from referee.search.unseen_steps import with_another_guess
from rules.actions import CHANCE, Source
from rules.appearance import look_alike
from rules.layout import Site
from rules.stand_ins import reworded
from rules.state import State

BEHIND_THE_GAME = "Waiting for the table to match the game."

_MOST_CHOICES = 4
_CORRECTED = "The set-up is corrected."
_TOO_UNLIKELY = 12.0
_A_MISREADING = 7.5
_NO_PLAY_SEEN = "The dice have been thrown again, but no play was seen on the last roll. Was one made?"
_HARD_TO_SEE = "Some of the table is hard to see."
_WHO_TOOK_WHAT = "A turn was not seen, so who took which pieces is a guess."
_CAUGHT_UP = "A turn was not seen, and the likeliest play does not explain the whole table."
_NOTHING = "Nothing has moved"
_MISREAD = "The game is right, and the table was misread"
_WHERE = (
    *("nearest the camera", "at the near left", "on the left", "at the far left"),
    *("opposite the camera", "at the far right", "on the right", "at the near right"),
)


def explanation(line: Line, match: MatchState, unchecked: bool = False) -> Explanation:
    """With what to say if it starts otherwise than the match does."""
    play, was = line.to_record, match.recent.start
    if match.start is Start.AWAITED or (line.opening is not None and not match.recent.fork(play)):
        if match.start is not Start.AWAITED and look_alike(play.start, was):
            first = f"{play.start.name(play.start.turn)} moves first."
            return Explanation(play, unchecked, first if play.start.turn != was.turn else _CORRECTED, routine=True)
        text = f"{match.game.name} {'is set up' if line.opening else 'starts from the position on the table'}."
        return Explanation(play, unchecked, text, line.opening)
    return Explanation(play, unchecked)


def advice(story: Story, state: State) -> tuple[str, ...]:
    """What would make the table of a story show a state."""
    return Redrawing(Fit(story.fit.evidence, state.layout()), state).advice()


def wait(text: str, advice: tuple[str, ...] = ()) -> Call:
    return Call(Kind.WAITING, text, advice=advice)


def worded(call: Call, position: State) -> Call:
    """In the colours that are really on the table."""

    def real(text: str) -> str:
        return reworded(str(text), position.setup)

    choices = (
        replace(each, text=real(each.text), then=each.then and worded(each.then, position)) for each in call.choices
    )
    return replace(
        call, text=real(call.text), choices=tuple(choices), advice=tuple(map(real, call.advice)), rule=real(call.rule)
    )


class Verdicts:
    def __init__(self, judge: Judge, match: MatchState) -> None:
        self._judge, self._match = judge, match

    def on(self, story: Story, unchecked: bool = False) -> Verdict:
        """That this is what happened."""
        line = story.line
        if line.footing is Footing.TAKEN_BACK:
            return Verdict(call=self._taken_back(story))
        if line.footing is Footing.PAST_A_FOUL:
            return Verdict(call=self._gone_past(story))
        news = self._news(line, unchecked)
        if line.foul:
            sure = line.foul.simple and not line.foul.doubtful and _is_plainly_read(story) and not self._untapped(story)
            call = self._foul(story) if sure else self._possible_foul(story)
            return Verdict(news if sure else (), call, attempt=line.foul.action)
        if line.behind and (to_do := advice(story, line.state)):
            return Verdict(news, wait(BEHIND_THE_GAME, to_do))
        if not line.fresh and self._replaces_a_roll(line):
            choices = (Choice("No, they were only thrown again", self._onward(line.play)), self._none_of_these())
            return Verdict(call=Call(Kind.QUESTION, _NO_PLAY_SEEN, choices), legal=True)
        first_turn = line.opening and not any(step.closes for step in self._match.recent.steps)
        starting = self._match.start is Start.AWAITED
        sides = self._judge.other_sides() if starting or first_turn else []
        if sides:
            return Verdict(news, self._seats(sides), legal=True)
        if line.missed and _both_took_pieces(self._match.position, line.state):
            return Verdict(news, self._check(_WHO_TOOK_WHAT), legal=True)
        if line.missed and story.fit.unexplained >= PLAIN:
            return Verdict(news, self._check(_CAUGHT_UP), legal=True)
        guessed = starting and needs_checking(self._match.game, line.state.setup, story.fit, bool(line.opening))
        return Verdict(news, self._check(_HARD_TO_SEE) if guessed else None, legal=True)

    def question(self) -> Verdict:
        offered = self._judge.offered
        if self._match.start is Start.AWAITED:
            return Verdict(self._news(offered[0].line), self._check(_HARD_TO_SEE), legal=True)
        if foul := next((each for each in offered[:2] if each.line.foul and each.line.footing is Footing.LEGAL), None):
            assert foul.line.foul
            standing = self._match.foul
            put_back = standing is not None and self._judge.rules_out(standing.text, self._match.position.setup)
            return Verdict(call=self._possible_foul(foul), legal=put_back, attempt=foul.line.foul.action)
        if other := next((story for story in offered[:2] if not story.line.is_legal), None):
            return self.on(other)
        untapped = [each for each in self._untapped(offered[0]) if each.cost < offered[0].cost]
        which = self._which("Which of these happened?", [*untapped[:2], *(s for s in offered if s.line.is_legal)])
        # They may differ only in what is guessed, which nobody can be asked about.
        return Verdict(call=which, legal=True) if len(which.choices) > 2 else self.on(offered[0])

    def _news(self, line: Line, unchecked: bool = False) -> tuple[Explanation, ...]:
        found = explanation(line, self._match, unchecked)
        fork = self._match.recent.fork(found.play)
        known = fork and not fork.added and all(step.assumed for step in fork.dropped)
        return () if known and self._match.start is not Start.AWAITED else (found,)

    def _replaces_a_roll(self, line: Line) -> bool:
        """More often than not, the play that was made on the earlier roll has been missed."""
        fork = self._match.recent.fork(line.play)
        return bool(line.thrown and fork and any(s.action.seat == CHANCE and not s.assumed for s in fork.dropped))

    def _onward(self, play: Continuation) -> Continuation:
        """From where it leaves the official play, which an answer must not go back over."""
        fork = self._match.recent.fork(play := announced(play))
        return Continuation(fork.kept.end, fork.added) if fork else play

    def _choice(self, story: Story) -> Choice:
        play = self._onward(story.line.play)
        fork = self._match.recent.fork(play)
        steps = fork.added if fork else play.steps
        text = sentences(step for step in steps if not step.assumed)
        if fork and any(not step.assumed for step in fork.dropped):
            was = "The last turn was" if any(step.closes for step in fork.dropped) else "This turn was"
            text = f"{was} not as recorded. {text or 'It was not played.'}"
        if apart(story.fit.evidence.board.turn, self._judge.best.fit.evidence.board.turn) > SAME_SIDE:
            text = f"{_seat(story)}. {text or _NOTHING}"
        return Choice(text or _NOTHING, play if text else None)

    def _none_of_these(self) -> Choice:
        return none_of_these(advice(self._judge.best, self._match.position))

    def _which(self, text: str, stories: Sequence[Story]) -> Call:
        choices = {choice.text: choice for choice in map(self._choice, reversed(stories))}
        return Call(Kind.QUESTION, text, (*list(reversed(choices.values()))[:_MOST_CHOICES], self._none_of_these()))

    def _foul(self, story: Story) -> Call:
        line, foul = story.line, story.line.foul
        assert foul
        redrawing = Redrawing(Fit(story.fit.evidence, line.state.layout()), line.state)
        stand = [Choice(Ruling.STAND, Continuation(state)) for state in left_standing(line, story.fit.layout)[:1]]
        played = [each for each in self._judge.legal() if each.line.fresh and each.cost < story.cost + _TOO_UNLIKELY]
        which = self._which("What was played?", played)
        which = replace(which, choices=(*which.choices[:-1], Choice(_NOTHING), which.choices[-1]))
        misread = Choice(Ruling.MISREAD, then=which if played else None)
        dice = []
        if foul.action and (rolled := with_another_guess(line, foul.action, misread=True)):
            dice = [Choice("The dice were misread", self._onward(rolled.played(foul.action).play), unchecked=True)]
        return Call(Kind.FOUL, foul.text, (*stand, misread, *dice), redrawing.advice(), foul.rule, redrawing.disputed())

    def _possible_foul(self, story: Story) -> Call:
        line, foul = story.line, story.line.foul
        assert foul
        called, to_do = self._foul(story), advice(story, self._match.position)
        confirm = Choice("Yes, that is a foul", self._onward(line.play), called)
        if foul.allowed:
            choices = (Choice("Yes", self._onward(foul.allowed)), replace(confirm, text="No"), self._none_of_these())
            return Call(Kind.QUESTION, foul.text, choices, rule=foul.rule)
        fitting = [
            each for each in self._judge.legal() if each.fit.unexplained < story.fit.unexplained + 2 * _TOO_UNLIKELY
        ]
        legal = self._which("", [*self._untapped(story), *fitting[: 1 + bool(foul.action)]]).choices
        stands = left_standing(line, story.fit.layout)
        if foul.action and foul.simple:
            stand = (Choice("Yes, and it stands", Continuation(state)) for state in stands)
            return Call(Kind.QUESTION, f"Did this happen? {foul.text}", (confirm, *stand, *legal), rule=foul.rule)
        played = [choice for choice in legal if choice.play]
        going_on = (
            Choice(f"Go on from the table as it is{_whose_turn(state)}", Continuation(state)) for state in stands
        )
        return Call(Kind.QUESTION, NO_LEGAL_PLAY, (*played, Choice(_MISREAD), *going_on, legal[-1]), to_do)

    def _untapped(self, story: Story) -> list[Story]:
        """Each play that needs a tap, and fits the picture as well as the story does. Players often move first."""
        line, evidence = Line(self._match.recent), story.fit.evidence
        tapped = (each for each in line.state.actions() if each.source is Source.PHONE and not each.implied)
        shown = (each for each in map(line.seen, tapped) if not look_alike(each.state, line.state))
        stories = (Story.of(each, Fit(evidence, each.state.layout())) for each in shown)
        return sorted((s for s in stories if s.fit.cost < story.fit.cost + NOTABLE), key=lambda each: each.cost)

    def _taken_back(self, story: Story) -> Call:
        line, to_do = story.line, advice(story, self._match.position)
        undo = Choice("Yes, undo it", announced(line.play), takes_back=True)
        choices = (
            undo,
            Choice("No", then=wait("Put it back as it was.", to_do)),
            Choice(_MISREAD),
            self._none_of_these(),
        )
        return Call(Kind.QUESTION, "Was play taken back?", choices, to_do, played_on=bool(line.play.steps))

    def _gone_past(self, story: Story) -> Call:
        """Only a person can accept it, so the first answer now takes that play in."""
        play, to_do = announced(story.line.play), advice(story, self._match.position)
        if foul := self._match.foul_on_the_table:
            return replace(foul, choices=(Choice(Ruling.STAND, play),), advice=to_do, played_on=True)
        choices = (Choice("Go on from the table as it is", play), Choice(_MISREAD), self._none_of_these())
        text = "Play has gone on from a table that no legal play leads to."
        return Call(Kind.QUESTION, text, choices, to_do, played_on=True)

    def _check(self, reason: str) -> Call:
        text = f"{reason} Is it drawn right? If not, tap the piece that is wrong."
        return Call(Kind.QUESTION, text, (Choice("It is right"), self._none_of_these()))

    def _seats(self, sides: Sequence[Story]) -> Call:
        left_to_right = sorted(sides, key=lambda story: math.sin(math.radians(story.fit.evidence.board.turn)))
        choices = (
            *(Choice(_seat(story), announced(story.line.play)) for story in left_to_right),
            self._none_of_these(),
        )
        return Call(
            Kind.QUESTION, f"Where does {sides[0].line.state.name(1)} sit, as the picture shows the table?", choices
        )


def _is_plainly_read(story: Story) -> bool:
    """The rest of the table must be. So must a change that the game cannot name, which in a crowd is a misreading."""
    line, fit, evidence = story.line, story.fit, story.fit.evidence
    unchanged = Fit(evidence, line.state.layout())
    if unchanged.only_lacks_pieces and (fit.cost_aside or not unchanged.cost_aside):
        return False  # Unless they have turned up aside, the camera may only have missed them.
    changed = [index for index in map(unchanged.find, unchanged.differences) if index is not None]
    if any(map(evidence.where.is_over_the_edge, changed)):
        return False  # It may have been put down beside the board.
    if evidence.has_lost_the_board or fit.needs_more_than(unchanged.layout) or line.fouls_within_anothers_turn:
        return False
    if line.foul and line.foul.action:
        return fit.unexplained - fit.cost_aside < (PLAIN if line.fresh else _A_MISREADING)
    compared = bool(evidence.before.roles)  # With no last picture, any group may have been taken for another.
    return compared and not line.fresh and fit.unexplained < 1 and not any(evidence.view.crowded[changed])


def _both_took_pieces(before: State, after: State) -> bool:
    """The camera cannot tell one player's captures from another's, and turns may have come in either order."""
    had = {place.name: len(place.pieces) for place in before.layout()}
    piles = (place for place in after.layout() if place.site is Site.ASIDE and place.owner)
    return len({place.owner for place in piles if len(place.pieces) > had.get(place.name, 0)}) > 1


def _seat(story: Story) -> str:
    return f"{story.line.state.name(1)} sits {_WHERE[round(-story.fit.evidence.board.turn / 45) % 8]}"


def _whose_turn(state: State) -> str:
    return f", with {state.name(state.turn)} to move" if state.turn else ""
