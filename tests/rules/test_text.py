import pytest

from rules.actions import Unreadable
from rules.text import as_text

WESTERN = ["Zoë", "ÉÈÀ", "€5", "Straße", "naïve \u201cx\u201d", "a\xa0b", "ÿ"]
OTHERS = ["李雷", "Иван", "😀", "Łukasz", "Zoë\u200d"]


@pytest.mark.parametrize("form", ['data = "{}"', "# {}\nport = 9000\n", "pass\n" * 60_000 + "{}"], ids=range(3))
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_one_accented_name_in_a_plain_text_comes_back_as_it_was(form, encoding):
    for name in WESTERN + OTHERS * (encoding != "cp1252"):
        text = form.format(name) + "\n"
        assert as_text(text.encode(encoding)) == text


def test_control_characters_do_not_make_a_short_record_binary():
    assert as_text("b1-a1\n# Zoë\x07\x1a\n".encode()) == "b1-a1\n# Zoë\x07\x1a\n"


def test_a_picture_is_not_text():
    with pytest.raises(Unreadable, match="not a text file"):
        as_text(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)))
