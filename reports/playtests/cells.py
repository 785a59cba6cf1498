"""What the text of one cell means."""

import re
import unicodedata
from functools import lru_cache

BLANK = re.compile(r"[-–—/.]*|n/?a|n\.a\.|nan|none|null|absent|away|dnp", re.IGNORECASE)
DATE = re.compile(r"\d{1,4}([-./]) ?\d{1,2} ?\1.*|.*[^\d.,](19|20)\d\d\b.*")
YES = ("1", "1.0", "x", "y", "yes", "true", "ja", "*", "✓")
# No leading zeros, which keeps dates out, and not 1.234, which means two things.
_TERM = r"(?:0|[1-9]\d{0,6})(?:[.,](?!\d{3}(?![\de]))\d+)?(?:e\+?0?\d(?!\d))?"
_SUM = re.compile(rf"'?=?([+-]?{_TERM}(?:[+-]-?{_TERM})*)[+-]?(?:p[a-z]*|vp)?[.*!]*")


@lru_cache(4096)
def folded(text: str) -> str:
    """Its words and numbers, without case or accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    plain = "".join(each for each in letters if not unicodedata.combining(each))
    return " ".join(re.findall(r"[^\W\d_]+|\d+|#", plain))


@lru_cache(4096)
def number(text: str) -> float | None:
    """238, 238,0, "238 pts", or a sum like 208+30. Not a range like 170-175, nor a date."""
    plain = re.sub(r"(?<!\d) | (?!\d)", "", text[:200]).lower().replace("−", "-")
    if not (found := _SUM.fullmatch(plain)) or re.match(r"\d{4}-", plain):
        return None
    signed = found[1].replace(",", ".").replace("--", "+")
    terms = [float(each) for each in re.findall(r"[+-]?[\d.]+(?:e\+?\d+)?", signed)]
    is_range = plain[0] != "=" and "+" not in signed and sum(terms) < terms[0] / 2 and terms[1:]
    return None if is_range else sum(terms)


def is_scored(text: str) -> bool:
    """An x, like a dash, marks someone who did not play."""
    return not BLANK.fullmatch(text) and text.lower() != "x"


def has_digits(text: str) -> bool:
    return any(map(str.isdigit, text))


def seat_number(text: str) -> float | None:
    if re.fullmatch(r"(first|start(ing|er)?) ?(player|spieler)?", folded(text)):
        return 1
    return number(re.sub(r"(?i)^seat|(st|nd|rd|th)$", "", text))
