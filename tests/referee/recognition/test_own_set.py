import io
import json
import zipfile
from random import Random

import pytest

from referee.recognition.recogniser import Recogniser
from rules import registry
from rules.pieces import Piece
from simulator.players import play_out
from simulator.scenes import act_out
from simulator.stage import Stage


def test_a_set_up_teaches_colours_and_a_corrected_photo_can_be_exported(library):
    opening = registry.find("ice-towers").start()
    table = opening.layout().tidy()
    recogniser, match = Recogniser(library.store), library.start(opening)
    recogniser.referee(
        match, recogniser.read_for(match, Stage.around([table], 3, elevation=55).photograph(table).picture)
    )
    assert len(Recogniser(library.store).own_set.colour_correction.examples) >= 16

    snapshot = recogniser.snapshot(match)
    recogniser.own_set.keep_example(snapshot.jpeg, snapshot.reading, {0: [Piece.parse("p1")]})
    with zipfile.ZipFile(io.BytesIO(b"".join(recogniser.own_set.export_examples()))) as archive:
        assert archive.read("00001.jpg") == snapshot.jpeg
        assert json.loads(archive.read("00001.json"))["stacks"][0]["agreed"] == ["p1"]
    recogniser.own_set.forget()
    assert (Recogniser(library.store).own_set.colour_correction.examples, recogniser.own_set.examples.photos) == ((), 0)


@pytest.mark.slow
def test_each_accepted_turn_teaches_colours(library):
    rng, opening = Random(1), registry.find("ice-towers").start()
    tables = [scene.table for scene in act_out(opening, play_out(opening, rng), rng)[:2]]
    stage, recogniser, match = Stage.around(tables, 3, elevation=55), Recogniser(library.store), library.start(opening)
    recogniser.referee(match, recogniser.read_for(match, stage.photograph(tables[0]).picture))
    recogniser.own_set.forget()
    recogniser.referee(match, recogniser.read_for(match, stage.photograph(tables[1]).picture))
    assert library.store.entry(match.id).last.kind == "turn"
    assert len(recogniser.own_set.colour_correction.examples) >= 16
