import sys
import unicodedata

import pytest

from rules.names import plain

OVERRIDES = {"LRE", "RLE", "PDF", "LRO", "RLO", "LRI", "RLI", "FSI", "PDI"}


@pytest.mark.slow
def test_exactly_controls_separators_surrogates_and_overrides_are_removed():
    every = "".join(map(chr, range(sys.maxunicode + 1)))
    assert set(every) - set(plain(every)) == {
        letter
        for letter in every
        if unicodedata.category(letter) in ("Cc", "Zl", "Zp", "Cs") or unicodedata.bidirectional(letter) in OVERRIDES
    }
