"""What the search asks, as the call that the players are given."""

from referee.core.calls import Call, Choice
from referee.core.steps import Continuation
from referee.search.judge import Accept, Judgement, Query, Set
from referee.search.lines import Origin
from rules.options import Setup
from rules.stand_ins import reworded


def as_call(query: Query, setup: Setup) -> Call:
    return Call(
        query.kind,
        reworded(query.text, setup),
        tuple(_as_choice(text, judgement, setup) for text, judgement in query.answers),
        tuple(reworded(line, setup) for line in query.advice),
        reworded(str(query.foul.refusal), setup) if query.foul else "",
        query.spots,
        query.gone_on,
    )


def _as_choice(text: str, judgement: Judgement, setup: Setup) -> Choice:
    text = reworded(str(text), setup)
    if isinstance(judgement, Set):
        return Choice(text, Continuation(judgement.state))
    if isinstance(judgement, Accept):
        line = judgement.lines[0]
        return Choice(text, line.play, takes_back=line.origin is Origin.TAKEN_BACK, unchecked=judgement.unchecked)
    return Choice(text, judgement.before.play if judgement.before else None, as_call(judgement, setup))
