import io
import json
import zipfile

from referee.recognition.recogniser import Lookout
from rules import registry
from rules.pieces import Piece
from simulator.stage import Stage


def test_a_set_up_teaches_colours_and_a_corrected_photo_can_be_exported(club):
    opening = registry.find("ice-towers").start()
    table = opening.layout().tidy()
    lookout, match = Lookout(club.store), club.start(opening)
    lookout.show(match, Stage.around([table], 3, elevation=55).photograph(table).picture)
    assert len(Lookout(club.store).own_set.palette.examples) >= 16

    sight = lookout.sight(match)
    lookout.own_set.keep_example(sight.jpeg, sight.reading, {0: [Piece.parse("p1")]})
    with zipfile.ZipFile(io.BytesIO(b"".join(lookout.own_set.export_examples()))) as archive:
        assert archive.read("00001.jpg") == sight.jpeg
        assert json.loads(archive.read("00001.json"))["stacks"][0]["agreed"] == ["p1"]
    lookout.own_set.forget()
    assert (Lookout(club.store).own_set.palette.examples, lookout.own_set.examples.photos) == ((), 0)
