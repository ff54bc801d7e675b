"""What the differences between a layout and a picture suggest trying."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from referee.scene.fit import PLAIN, Fit, Pairing
from rules.actions import Action
from rules.layout import Site

_UNSURE = 0.15
"""A stack's surprise at what it was read as."""


def named(action: Action) -> set[str]:
    """Its texts, among which are the names of the places that it touches."""
    return set(_texts(vars(action).values()))


def _texts(values: Iterable[object]) -> Iterator[str]:
    for value in values:
        if isinstance(value, str):
            yield value
        elif isinstance(value, tuple):
            yield from _texts(value)


def is_doubtful(fit: Fit) -> bool:
    """Whether what has changed could be read in more than one way."""
    finds, evidence = _finds(fit), fit.evidence
    unsure = any((stack := evidence.view.finds[index]).surprise(stack.pieces) > _UNSURE for index in finds)
    between_spaces = bool(finds) and len(evidence.where.spaces_near(finds)) > len(finds)
    was_unseen = any(each.item and each.item.key in evidence.before.unseen for each in fit.differences)
    return not finds or unsure or between_spaces or was_unseen or any(odds > 0 for odds in fit.swaps.values())


def bearing_on(fit: Fit, actions: Iterable[Action], wholly: bool) -> Iterator[Action]:
    """Those that touch a place where something may have happened, or `wholly` keep to such places."""
    # A player's own area may be played from with nothing to show for it, as a bank may.
    watched = {p.name for p in fit.layout if p.site is Site.FIXED or (p.site is Site.LOOSE and not p.stays)}
    disputed = _disputed(fit)
    for action in actions:
        touched = named(action) & watched
        if touched <= disputed or (touched & disputed and not wholly):
            yield action


def _disputed(fit: Fit) -> set[str]:
    where, finds = fit.evidence.where, _finds(fit)
    unseen = (each.item for each in fit.pairings if each.item and each.layer is None)
    names = {difference.item.place.name for difference in fit.differences if difference.item}
    names |= {item.place.name for item in unseen if item.place.site is Site.LOOSE}
    names |= where.spaces_near(finds) | where.groups_near(finds)
    return names | fit.evidence.hidden_spaces if fit.cost_aside else names


def _finds(fit: Fit) -> list[int]:
    return list({index for difference in fit.differences if (index := fit.find(difference)) is not None})


def subsets(differences: Sequence[Pairing]) -> list[tuple[Pairing, ...]]:
    """The plain ones; those with one more, and with all; then all but one; pairs; and single ones."""
    plain = tuple(each for each in differences if each.cost >= PLAIN)
    choices = [
        plain,
        *((*plain, slight) for slight in differences[len(plain) :][:3]),
        tuple(differences),
        *(tuple(each for each in plain if each is not left) for left in reversed(plain[-3:])),
        *itertools.combinations(differences[:4], 2),
        *itertools.combinations(differences[:4], 1),
    ]
    return list({tuple(map(id, choice)): choice for choice in choices if choice}.values())
