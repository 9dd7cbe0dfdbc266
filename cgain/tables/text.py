"""When two spellings are the same name or the same category."""

import re
import unicodedata

# Full-width letters and digits, the true minus sign, and invisible characters. NFKC would
# do this too, but it also turns 10³ into 103.
_PLAIN: dict[int, int | None] = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
_PLAIN |= {0x2212: ord("-"), 0: None, 0x200B: None, 0xFEFF: None}
_NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)(e[+-]?[0-9]{1,2})?")

OPPOSITES = (("0", "1"), ("no", "yes"), ("false", "true"), ("n", "y"))
TRUTH = {word: bool(side) for pair in OPPOSITES for side, word in enumerate(pair)}


def tidy(text: str) -> str:
    """With single spaces, none at the ends, and plain forms of its characters."""
    return " ".join(unicodedata.normalize("NFC", text).translate(_PLAIN).split())


def fold(text: str) -> str:
    """Equal for texts that differ only in case or in what `tidy` removes."""
    return tidy(text).casefold()


def category_key(text: str) -> str:
    """Equal for `Yes` and ` yes.`, and for `1`, `1.0` and `01`, which spreadsheets interchange."""
    key = fold(text)
    if len(key) < 16 and _NUMBER.fullmatch(key):  # longer codes would lose digits as floats
        return number_text(float(key.replace(",", ".")))
    return key.removesuffix(".") if key[-2:-1].isalpha() else key


def number_text(number: float) -> str:
    """The shortest text that gives the number back, such as 2 or 0.1."""
    return repr(float(number) + 0.0).removesuffix(".0")


def looks_numeric(text: str) -> bool:
    """Whether it is a plain number, with either decimal mark."""
    return _NUMBER.fullmatch(fold(text)) is not None
