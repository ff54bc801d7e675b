"""The typefaces that training letters its cards with."""

from functools import cache
from pathlib import Path

from matplotlib import font_manager

# Matplotlib ships the first line. The rest come in the Debian packages that the model card lists.
_NAMES = """
    DejaVuSans DejaVuSans-Bold DejaVuSansMono-Bold DejaVuSerif DejaVuSerif-Bold STIXGeneral STIXGeneralBol cmb10 cmss10
    Andika-Bold Cabin-Medium Caladea-Bold Caladea-Regular CharisSIL-Bold CharisSIL-Regular Comfortaa-Bold Lato-Black
    Lato-Regular LeagueSpartan-Bold LeagueSpartan-Regular LiberationMono-Bold LiberationSans-Bold LiberationSans-Regular
    LiberationSerif-Bold LiberationSerif-Regular OldStandard-Bold OldStandard-Regular OpenSans-CondBold Play-Bold
    Cardob101 Dosis-SemiBold Quicksand-Bold YanoneKaffeesatz-Medium
    Quattrocento-Regular Roboto-Medium RobotoCondensed-Regular RobotoSlab-Bold RobotoSlab-Regular
"""


@cache
def fonts() -> tuple[Path, ...]:
    """Those that are installed."""
    paths = (Path(font.fname) for font in font_manager.FontManager().ttflist)
    return tuple(sorted({path.stem: path for path in paths if path.stem in _NAMES.split()}.values()))
