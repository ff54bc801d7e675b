"""Random mixes of every input, in every game. What must hold is checked from the events alone, by code of its own."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from referee.core import inputs
from referee.core.calls import Call
from referee.core.events import Kind
from referee.core.steps import Continuation, Step
from referee.core.verdicts import Explanation, Verdict
from referee.matches.library import Library
from referee.matches.saved_games import export_match, import_match
from rules import registry
from rules.actions import CHANCE, AgreeDraw, Resign
from rules.errors import Refused
from rules.layout import Site
from tests.referee.matches.tables import ANN, BO, GUEST, HOST, SEATED, show

SEED, INPUTS, INCREMENT = 0, 120, 3
BY_A_PERSON = (Kind.ANSWER, Kind.CORRECTION, Kind.UNDO, Kind.SET)


class Table:
    """A match, and people and a camera that do anything at all to it."""

    def __init__(self, store, game, seed):
        self.store, self.rng, self.time = store, Random(seed), 0.0
        options = {option.id: 2 for option in game.options if option.id == "minutes"}
        setup = game.setup(self.rng.choice(game.counts[:2]), options)
        clock = {"seconds": [self.rng.choice((40, 400)) for _ in setup.seats], "increment": INCREMENT}
        self.match = self.library().start(game.start(setup, seed), SEATED, clock=clock)
        self.fouled = None

    def library(self):
        return Library(self.store, lambda: inputs.Instant(self.time, self.time))

    @property
    def position(self):
        return self.match.now.position

    def anyone(self):
        return self.rng.choice((ANN, BO, GUEST, HOST))

    def any_seat(self):
        return self.rng.choice(self.position.setup.seats)

    def player(self, seat):
        holder = self.match.now.seats[(seat or self.position.turn or 1) - 1].holder
        return next((each for each in (ANN, BO, GUEST, HOST) if each.id == holder), self.anyone())

    def revision(self):
        return self.match.now.revision - (self.rng.random() < 0.1)

    def decide(self, kind, *given, **named):
        return self.match.apply(kind(self.anyone(), self.revision(), *given, **named))

    def onward(self, state, count):
        play = Continuation(state)
        while len(play.steps) < count and (public := [action for action in play.end.actions() if not action.secret]):
            play = play.then([Step.of(play.end, self.rng.choice(public))])
        return play

    def a_tap(self):
        action = self.rng.choice(self.position.actions() or [Resign(1)])
        return self.match.play(self.player(action.seat), self.revision(), str(action))

    def a_concession(self):
        action = self.rng.choice((Resign, AgreeDraw, AgreeDraw))(self.any_seat())
        return self.match.play(self.player(action.seat), self.revision(), str(action))

    def a_roll(self):
        return self.match.apply(inputs.Rolled(self.player(CHANCE), self.revision(), self.rng.getrandbits(32)))

    def a_true_picture(self):
        self.fouled = None
        return show(self.match, self.onward(self.position, self.rng.randrange(2)).end.layout().tidy(), None)

    def a_picture_of_a_foul(self):
        if not (self.fouled and self.match.now.foul):
            layout = self.position.layout()
            places = [place for place in layout if place.site in (Site.FIXED, Site.LOOSE)]
            if len(places) < 2 or not any(place.stacks for place in places):
                return []
            start = self.rng.choice([place for place in places if place.stacks])
            end = self.rng.choice([place for place in places if place is not start])
            moved = {start.name: start.stacks[1:], end.name: (*end.stacks, start.stacks[0])}
            self.fouled = replace(layout, places=tuple(p.holding(moved.get(p.name, p.stacks)) for p in layout)).tidy()
        return show(self.match, self.fouled, None)

    def any_verdict(self):
        """Whatever a search might say, from any position that the match has had."""
        earlier = [state for state, _ in self.match.history()]
        start = self.rng.choice([self.position, self.rng.choice(earlier[-3:]), self.rng.choice(earlier)])
        kind = self.rng.choice((Kind.FOUL, Kind.FOUL, Kind.QUESTION, Kind.WAITING))
        call = Call(kind, f"Call {self.rng.randrange(9)}.")
        play = Verdict((Explanation(self.onward(start, self.rng.randrange(4))),), legal=True)
        self.fouled = None
        return self.match.apply(inputs.Seen(self.rng.choice((play, play, Verdict(call=call))), self.revision()))

    def an_answer(self):
        return self.match.answer(self.anyone(), self.revision(), self.rng.randrange(3))

    def an_undo(self):
        return self.match.undo(self.anyone(), self.revision())

    def a_consent(self):
        return self.decide(inputs.Consented, self.rng.random() < 0.7)

    def a_correction(self):
        emptied = {self.rng.choice(self.position.layout().places).name: []}
        return self.decide(inputs.Corrected, **self.rng.choice(({"places": emptied}, {"turn": self.any_seat()})))

    def a_corrected_roll(self):
        rolls = [step.before for step in self.match.now.recent.steps if step.before.dice_of(step.action)]
        dice = rolls[-1].dice_of(self.rng.choice(rolls[-1].actions())) if rolls else ()
        return self.decide(inputs.RollCorrected, dice)

    def a_confirmation(self):
        return self.decide(self.rng.choice((inputs.ResultConfirmed, inputs.ColoursDoubted)))

    def a_pause(self):
        return self.decide(inputs.Resumed) if self.match.now.paused else self.match.apply(inputs.Paused(self.anyone()))

    def a_change_of_seat(self):
        seat = self.any_seat()
        kind = inputs.SeatFreed if self.match.now.seats[seat - 1].holder else inputs.SatDown
        return self.match.apply(kind(self.anyone(), seat))

    def a_word_on_time(self):
        seat = self.any_seat()
        given = (
            inputs.ClockPressed(self.player(seat), seat),
            inputs.TimeClaimed(self.anyone(), seat),
            inputs.TimerStarted(self.anyone()),
            inputs.HintTaken(self.player(seat), seat),
        )
        return self.match.apply(self.rng.choice(given))

    def time_from_the_host(self):
        return self.match.apply(inputs.TimeAdded(self.anyone(), self.any_seat(), self.rng.choice((-30, 30))))

    def a_restart(self):
        events, before = self.match.apply(inputs.TimePassed()), self.match.now
        self.time += 1000
        self.match = self.library().match(self.match.id)
        assert replace(self.match.now, since=None) == replace(before, since=None)
        return events

    def next_input(self):
        """Mostly one that lets the game go on."""
        now = self.match.now
        weights = Counter(dict.fromkeys(MOVES, 1)) + Counter({Table.a_tap: 9, Table.any_verdict: 3})
        weights[Table.a_picture_of_a_foul] = 0.3  # Its search takes as long as a hundred other inputs.
        for move in (Table.a_concession, Table.a_change_of_seat, Table.a_restart):
            weights[move] += 4 * bool(now.foul or self.position.secret_holders())
        weights[Table.a_pause] += 20 * now.paused
        weights[Table.an_answer] += 8 * bool(now.alert)
        weights[Table.a_consent] += 10 * bool(now.request)
        weights[Table.an_undo] += 15 * bool(self.position.outcome())
        weights[Table.a_confirmation] += 8 * now.provisional
        weights[Table.a_change_of_seat] += 4 * any(not seat.holder for seat in now.seats)
        return self.rng.choices(list(weights), list(weights.values()))[0]


MOVES = [move for name, move in vars(Table).items() if name.startswith(("a_", "an_", "any_verdict", "time_"))]
CAMERA = (Table.a_true_picture, Table.a_picture_of_a_foul, Table.any_verdict)


class Audit:
    def __init__(self, opening):
        self.path = [(None, opening, True)]
        """Since a person last set the position: each action, what it left, and whether it ended a turn."""
        self.start_is_open, self.choosers = True, {}

    def position(self, event, move):
        """It changes by legal actions, by a named person, or by an announced revision of turns that are not final."""
        states = [state for _, state, _ in self.path]
        if event.kind in (Kind.STEP, Kind.TURN):
            kept = len(self.path) - event.replaces
            assert kept > 0
            unsaid = Counter(action for action, *_ in self.path[kept:]) - Counter(event.actions)
            assert all(action.implied for action in unsaid)
            del self.path[kept:]
            for action in event.actions:
                before = self.path[-1][1]
                self.path.append((action, after := before.play(action), before.closes_turn(action, after)))
            assert self.path[-1][1] == event.state
        elif event.kind in (Kind.START, Kind.SET) and move in (*CAMERA, Table.a_tap, Table.a_concession):
            kept = len(self.path) - event.replaces
            assert sum(ends for *_, ends in self.path[kept:]) <= 3
            if kept > 0 and states[kept - 1] == event.state and event.opening is None:
                assert "not as recorded" in event.text
                del self.path[kept:]
            else:
                assert self.start_is_open and kept == 1
                self.path = [(None, event.state, True)]
        elif event.state != states[-1] or event.kind in (Kind.UNDO, Kind.CORRECTION) or event.replaces:
            assert event.kind in BY_A_PERSON and move not in CAMERA
            assert event.text.startswith(("Player ", "Guest ", "The host", "Another phone"))
            earlier = max((number for number, state in enumerate(states, 1) if state == event.state), default=0)
            self.path = self.path[:earlier] or [(None, event.state, True)]
            self.start_is_open = event.undo_to is None or (self.start_is_open and bool(earlier))

    def foul(self, before, after, events, move):
        """It ends only by a ruling or a mended table."""
        if before.foul and not after.foul:
            kinds = [event.kind for event in events]
            assert Kind.CLEARED in kinds if move in CAMERA else Kind.ANSWER in kinds
            assert move in (
                *CAMERA,
                Table.an_answer,
                Table.an_undo,
                Table.a_consent,
                Table.a_correction,
                Table.a_corrected_roll,
            )

    def secrets(self, before, after, events, move):
        """A secret in play has been seen by none but the phone that chose it, and its loss to another is announced."""
        holders = set() if after.result else after.position.secret_holders()
        for event in events:
            chosen = [action.seat for action in event.actions if action.secret and action.seat in event.seats]
            self.choosers |= {seat: after.seats[seat - 1].holder for seat in chosen}
        assert all(after.seats[seat - 1].holder in (None, self.choosers[seat]) for seat in holders)
        if move is Table.a_change_of_seat and self.choosers.keys() - holders:
            assert Kind.SECRET in [event.kind for event in events]
        self.choosers = {seat: self.choosers[seat] for seat in holders}

    def time(self, before, after, events, move, spent):
        """A clock gains an increment or what the host gives it, and a running one loses the time that has passed."""
        earned = INCREMENT * sum(event.kind is Kind.TURN for event in events)
        for seat, (old, new) in enumerate(zip(before.clocks.left, after.clocks.left, strict=True), 1):
            due = max(0, old - spent * (seat in before.running))
            assert move is Table.time_from_the_host or due - 1e-6 <= new <= due + earned + 1e-6
        assert before.timer is None or (after.timer or 0) <= max(0, before.timer - spent * before.in_play) + 1e-6


@pytest.mark.slow
@pytest.mark.parametrize("game", registry.games().values(), ids=list(registry.games()))
def test_whatever_is_done_to_a_match(library, game):
    table, kinds = Table(library.store, game, SEED), set()
    audit = Audit(table.position)
    for _ in range(INPUTS):
        table.match.apply(inputs.TimePassed())
        before, move, spent = table.match.now, table.next_input(), table.rng.choice((0, 0.5, 4))
        table.time += spent
        fouled = before.foul and table.fouled
        try:
            events = move(table)
        except Refused:
            assert table.match.now is before
            continue
        after = table.match.present
        for event in events:
            audit.position(event, move)
        assert audit.path[-1][1] == table.match.now.position
        audit.foul(before, after, events, move)
        assert after.foul or not (fouled and move is Table.a_picture_of_a_foul)
        audit.secrets(before, table.match.now, events, move)
        audit.time(before, after, events, move, spent)
        assert after.paused == before.paused or move is Table.a_pause
        kinds |= {event.kind for event in events}
    assert len(kinds) >= 8 and Kind.TURN in kinds
    copy = import_match(table.library(), b"".join(export_match(library.store, table.match))).now
    for field in ("recent", "call", "upheld", "paused", "provisional", "clocks", "timer"):
        assert getattr(copy, field) == getattr(table.match.now, field)
