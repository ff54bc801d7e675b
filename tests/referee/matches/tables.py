"""People, and a game of Martian Chess under a camera that reads without fault."""

from dataclasses import replace

from referee.people import Person, Seat
from referee.tracking.tracker import TablePhoto
from rules import registry

ANN, BO, GUEST = Person("ann", "Guest 1"), Person("bo", "Guest 2"), Person("guest", "Guest 3")
HOST = Person("host", "The host", host=True)
SEATED = [Seat("Ann", ANN.id), Seat("Bo", BO.id)]


def played(state, *texts):
    for text in texts:
        state = state.play(state.parse_action(text))
    return state


def carried(state, start, end):
    """The table after a piece is carried, whatever the rules say."""
    layout = state.layout()
    changes = {start: (), end: layout[start].stacks}
    return replace(layout, places=tuple(p.holding(changes.get(p.name, p.stacks)) for p in layout)).tidy()


OPENING = registry.find("martian-chess").start()
MOVED = played(OPENING, "1 move c3 d4")
FOULED = carried(MOVED, "c8", "d7")


def show(match, table, jpeg=b"jpeg", mounted=False):
    return match.see(table, TablePhoto(jpeg), mounted)


def watched(library, *tables, seats=(), **terms):
    match = library.start(OPENING, seats, **terms)
    for table in (OPENING.layout().tidy(), MOVED.layout().tidy(), *tables):
        show(match, table)
    return match


def decide(match, kind, person, *given, **named):
    return match.apply(kind(person, match.now.revision, *given, **named))


def tap(match, person, text):
    return match.play(person, match.now.revision, text)


def rule(match, person, label):
    return match.answer(person, match.now.revision, [choice.text for choice in match.now.alert.choices].index(label))


def undo(match, person):
    return match.undo(person, match.now.revision)


def kinds(library, match):
    return [event.kind for event in library.store.events(match.id)]
