"""Settling what happened: answers, corrections, takebacks and the result. Each answers with the match."""

from apiflask import APIBlueprint

from referee.core.inputs import ColoursDoubted, Consented, Corrected, ResultConfirmed, RollCorrected
from web import inputs
from web.api.library import MATCH
from web.api.matches import view_after
from web.drawing import Json
from web.match_answers import MatchView
from web.services import person, services
from web.views import match_view

routes = APIBlueprint("rulings", __name__)


@routes.post(f"{MATCH}/answer")
@routes.input(inputs.Answer)
@routes.output(MatchView)
def answer(number: int, json_data: Json) -> Json:
    """Pick one of the alert's choices: answer a question, or rule on a foul."""
    match = services().library.match(number)
    match.answer(person(), json_data["revision"], json_data["choice"])
    return match_view(match, person())


@routes.post(f"{MATCH}/correction")
@routes.input(inputs.Correction)
@routes.output(MatchView)
def correct(number: int, json_data: Json) -> Json:
    """Say what some places really hold, what is missing altogether, or whose turn it really is."""
    match = services().library.match(number)
    match.apply(Corrected(person(), **json_data))
    services().recogniser.learn_from_correction(match)
    return match_view(match, person())


@routes.post(f"{MATCH}/correction/dice")
@routes.input(inputs.RollCorrection)
@routes.output(MatchView)
def correct_roll(number: int, json_data: Json) -> Json:
    """Say what the last roll really was. What was played on it stands, as far as the true roll allows."""
    return view_after(number, RollCorrected(person(), **json_data))


@routes.post(f"{MATCH}/correction/colours")
@routes.input(inputs.Revision)
@routes.output(MatchView)
def correct_colours(number: int, json_data: Json) -> Json:
    """Have Icewatch ask who plays which colour, in a game whose players bring their own."""
    return view_after(number, ColoursDoubted(person(), **json_data))


@routes.post(f"{MATCH}/undo")
@routes.input(inputs.Revision)
@routes.output(MatchView)
def undo(number: int, json_data: Json) -> Json:
    """Take back the last change to the position. If that needs others' consent, it becomes the match's `request`."""
    match = services().library.match(number)
    match.undo(person(), json_data["revision"])
    return match_view(match, person())


@routes.post(f"{MATCH}/consent")
@routes.input(inputs.Consent)
@routes.output(MatchView)
def consent(number: int, json_data: Json) -> Json:
    """Agree to the takeback that is asked for, refuse it, or withdraw your own."""
    return view_after(number, Consented(person(), **json_data))


@routes.post(f"{MATCH}/confirm")
@routes.input(inputs.Revision)
@routes.output(MatchView)
def confirm(number: int, json_data: Json) -> Json:
    """Confirm a provisional result, so that it counts."""
    return view_after(number, ResultConfirmed(person(), **json_data))
