import io
import json
import zipfile

from referee.recognition.recogniser import Recogniser
from rules import registry
from rules.pieces import Piece
from simulator.stage import Stage


def test_a_set_up_teaches_colours_and_a_corrected_photo_can_be_exported(library):
    opening = registry.find("ice-towers").start()
    table = opening.layout().tidy()
    recogniser, match = Recogniser(library.store), library.start(opening)
    recogniser.referee_photo(match, Stage.around([table], 3, elevation=55).photograph(table).picture)
    assert len(Recogniser(library.store).own_set.colour_correction.examples) >= 16

    snapshot = recogniser.snapshot(match)
    recogniser.own_set.keep_example(snapshot.jpeg, snapshot.reading, {0: [Piece.parse("p1")]})
    with zipfile.ZipFile(io.BytesIO(b"".join(recogniser.own_set.export_examples()))) as archive:
        assert archive.read("00001.jpg") == snapshot.jpeg
        assert json.loads(archive.read("00001.json"))["stacks"][0]["agreed"] == ["p1"]
    recogniser.own_set.forget()
    assert (Recogniser(library.store).own_set.colour_correction.examples, recogniser.own_set.examples.photos) == ((), 0)
