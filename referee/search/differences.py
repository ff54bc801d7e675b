"""What the differences between a layout and a picture suggest trying."""

import itertools
from collections.abc import Iterable, Iterator

from referee.scene.fit import NOTABLE, PLAIN, Fit, Pairing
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
    stacks = (evidence.view.finds[index] for index in finds)
    unsure = any(evidence.view.is_doubtful[finds]) or any(each.surprise(each.pieces) > _UNSURE for each in stacks)
    between_spaces = bool(finds) and len(evidence.where.spaces_near(finds)) > len(finds)
    was_unseen = any(each.item and each.item.key in evidence.before.unseen for each in fit.differences)
    lost = any(each.item and each.layer is None for each in fit.pairings)
    covers = any(
        each.item and each.item.place.stays and each.item.shown != each.item.stack.pieces for each in fit.differences
    )
    swapped = any(odds > 0 for odds in fit.swaps.values())
    return not finds or unsure or between_spaces or was_unseen or lost or covers or swapped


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
    names |= {item.place.name for item in unseen if item.place.site is Site.LOOSE or fit.cost_aside}
    names |= where.spaces_near(finds) | where.groups_near(finds)
    if finds:  # A piece that is put down near its old group still fits there, though it may have joined a new find.
        shifted = (each.item for each in fit.pairings if each.item and fit.evidence.is_new(fit.find(each)))
        names |= {item.place.name for item in shifted if item.place.site is Site.LOOSE}
    if fit.cost_aside:  # What has left the bank may be behind something, or have been found only faintly.
        view = fit.evidence.view
        faint = [index for index in range(len(view.table.stacks), len(view.finds)) if fit.evidence.is_new(index)]
        names |= fit.evidence.hidden_spaces | where.spaces_near(faint) | where.groups_near(faint)
    if fit.cost_aside >= NOTABLE and not fit.differences:
        names |= {place.name for place in fit.layout if place.site is Site.LOOSE}
    return names


def _finds(fit: Fit) -> list[int]:
    return list({index for difference in fit.differences if (index := fit.find(difference)) is not None})


def _may_be_another(fit: Fit, difference: Pairing) -> bool:
    """Whether a piece that could not be seen has been paired with a find that may be another, newly played."""
    item, evidence = difference.item, fit.evidence
    unseen = item is not None and item.place.site is Site.LOOSE and item.key in evidence.before.unseen
    return unseen and evidence.is_new(fit.find(difference))


def subsets(fit: Fit) -> list[tuple[Pairing, ...]]:
    """The plain ones; those with one more, with all, and as arrivals; then all but one; pairs; and single ones."""
    differences = fit.differences
    plain = tuple(each for each in differences if each.cost >= PLAIN)
    choices = [
        plain,
        *((*plain, slight) for slight in differences[len(plain) :][:3]),
        tuple(differences),
        tuple(each._replace(item=None) if _may_be_another(fit, each) else each for each in plain),
        *(tuple(each for each in plain if each is not left) for left in reversed(plain[-3:])),
        *itertools.combinations(differences[:4], 2),
        *itertools.combinations(differences[:4], 1),
    ]
    return list({tuple(map(id, choice)): choice for choice in choices if choice}.values())
