"""The dear steps of a search, each done once, and a count of the work."""

import logging
from collections.abc import Hashable, Sequence

from referee.scene.evidence import Evidence
from referee.scene.fit import Fit, Pairing
from referee.scene.redrawing import Redrawing
from referee.search.dealing import card_played
from rules.actions import Action
from rules.appearance import IN_PLAY, layout_of
from rules.layout import Layout, Site
from rules.mechanics.routes import Traced
from rules.state import State

_LOG = logging.getLogger(__name__)
_FIT = 0.3
"""One layout may be fitted from many sides."""
_USUAL_STACKS = 20
"""A fuller table is more work to draw and to fit."""
_ROUTE = 4
"""For each difference, the work of asking a game that searches for the way itself."""
_TRIED = 0.12
"""For each position, where it says how many it tried."""


class Lookups:
    def __init__(self) -> None:
        self.work = 0.0
        """In layouts fitted, roughly."""
        self._layouts: dict[State, Layout] = {}
        self._actions: dict[State, list[Action]] = {}
        self._fits: dict[Hashable, Fit] = {}
        self._fitted: dict[Hashable, tuple[Layout, Fit]] = {}
        self._redrawn: dict[Hashable, list[Layout]] = {}
        self._interpreted: set[Hashable] = set()
        self._cards: dict[Hashable, Action | None] = {}

    def layout(self, state: State) -> Layout:
        if state not in self._layouts:
            self._layouts[state] = layout = layout_of(state)
            self.work += max(1, sum(len(place.stacks) for place in layout if place.site in IN_PLAY) / _USUAL_STACKS)
        return self._layouts[state]

    def legal(self, state: State) -> list[Action]:
        if state not in self._actions:
            self._actions[state] = state.actions()
            self.work += 1 + len(self._actions[state]) // 20
        return self._actions[state]

    def fit(self, evidence: Evidence, layout: Layout) -> Fit:
        if known := self._fitted.get((evidence, id(layout))):
            return known[1]
        # Most states that are tried differ only in what no pyramid shows, such as the dice.
        lie = tuple((p.name, p.frame, p.stacks, p.cards) for p in layout if p.site in IN_PLAY and (p.stacks or p.cards))
        key = (evidence, lie, sum(len(place.pieces) for place in layout if place.site is Site.AWAY))
        if key not in self._fits:
            self._fits[key], self.work = Fit(evidence, layout), self.work + _FIT
        self._fitted[evidence, id(layout)] = layout, self._fits[key]
        return self._fits[key]

    def fit_of(self, evidence: Evidence, state: State) -> Fit:
        return self.fit(evidence, self.layout(state))

    def redrawn(self, fit: Fit, state: State, believed: Sequence[Pairing]) -> list[Layout]:
        if (key := (fit, *((id(each.item), each.layer) for each in believed))) not in self._redrawn:
            self._redrawn[key] = Redrawing(fit, state).believing(believed)
        return self._redrawn[key]

    def interpreted(self, state: State, before: Layout, after: Layout, differences: int) -> Sequence[Action]:
        # A game with dice remembers its answer, for the lines that differ only in those.
        asked = id(after), state.turn if state.has_dice() else state
        usual = _ROUTE * differences if state.INTERPRETS_FULLY and asked not in self._interpreted else 3
        self._interpreted.add(asked)
        try:
            actions = state.interpret(before, after)
        except (LookupError, ValueError):
            # A misreading can make a layout that no author foresaw, and the search goes on without their help.
            _LOG.debug("%s could not interpret a table", state.setup.game, exc_info=True)
            actions = ()
        self.work += max(usual, _TRIED * actions.tried) if isinstance(actions, Traced) else usual
        return actions

    def card_played(self, state: State, evidence: Evidence) -> Action | None:
        if state.CARDS and evidence.found and (state, evidence) not in self._cards:
            self._cards[state, evidence] = card_played(state, evidence.view.table, evidence.board)
        return self._cards.get((state, evidence))
