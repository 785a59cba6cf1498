"""What a sheet's columns are, by their headings."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from reports.playtests.plays import folded

NAMING_A_GAME = ("play", "game_id", "game", "date", "table")  # roles that tell games apart
A_GAME = re.compile(  # "Game 3", or a date
    r"(?i)(game|play|match|spiel|partie|g|#)[ #]*\d+( scores?|:)?|\d+[-./]\d+[-./ :\d]*"
)
TOTALS = re.compile(  # but not Average Joe
    r"((grand |sub ?)?totals?|sums?|averages?|avg|mean|median|gesamt|summe|schnitt|wins|games)"
    r"( (scores?|points|played|won|of|for|all|per|games?|so far|\d+))*"
)
_POINTS = "scores?|points?|pts|vps?|punkte|punten|puntos"
# What a game has once. Of two columns for one role, the first counts.
_OF_A_GAME = {
    "play": "(play|match|test|playtest|play test)( (id|no|nr|number|#))?|game (no|nr|number|#)"
    "|id|no|nr|number|#|partie|partida",
    "game_id": "game id|gameid|bgg id|object ?id",
    "game": "game|spiel|spel|jeu|juego",
    "title": "game ?(name|title)|title|object ?name|board ?game",
    "date": "((play|game) ?)?date( played| ?time)?|day|when|played( on| at)?|timestamp|datum|fecha",
    "table": "table|group|session|evening|night|tisch",
    "round": "round|runde",
    "incomplete": "incomplete|unfinished|ignored?|abandoned",
}
# What each player has. Around it may stand whose it is, as in "player 2 score" or "Anna's seat".
_OF_A_PLAYER = {
    "persons": f"(persons|people)( ({_POINTS}))?|person ({_POINTS})",
    "animals": f"(animals?|herds?|tiere)( ({_POINTS}))?",
    "cities": f"(city|cities|buildings?|stadte)( ({_POINTS}))?",
    "bonus": f"(bonus( jokers?)?|dragon( and)? fairy)( ({_POINTS}))?",
    "strays": f"stray(s| cards?)?( ({_POINTS}))?",
    "house": f"house( rules?)?( ({_POINTS}))?",
    "new_cards": f"new cards?( ({_POINTS}))?",
    "final": f"(final|total|end)( ?({_POINTS}))?|sum|gesamt|summe",
    "score": f"(victory )?({_POINTS})|result|ergebnis",
    "name": "(player ?)?name|player|person|who|spieler|speler|joueur|jugador|nom|nombre|naam",
    "starter": "(start(ing)?|first) ?player|starter|started|starts|(went |who went )?first",
    "seat": "seat( ?(order|no|number))?|start(ing)? ?(position|order)|(turn |play )?order|sitz",
}
_DURATION = re.compile(r"\b(length|duration|minutes|mins|(play ?)?time|dauer)\b")
_OTHER = re.compile(
    r"(winn(er|ing)|high(est)?|low(est)?|best|top|max|min|average|avg|mean|median|margin|spread)\b.*"
    r"|.*\b(notes?|comments?|remarks?|location|venue|rounds|players|position|place|rank|rating"
    r"|version|edition|rules|year|month|week|quantity|count|index)\b.*"
)
_FILLERS = ("player", "name", "p", "s", "from")
_ANY_OF_A_PLAYER = {
    role: re.compile(rf"(?:(.*?) )??(?:{words})(?: (?P<after>.*))?")
    for role, words in _OF_A_PLAYER.items()
}


class Heading(NamedTuple):
    role: str  # or "" for an unknown one, such as a person's name
    owner: str = ""  # tells apart the players of one row


def headings(cells: Sequence[str]) -> list[Heading]:
    """Where a heading comes again, as in Name, Score, Name, Score, it is the next player's."""
    spaced = (re.sub("(?<=[a-z])(?=[A-Z])", " ", cell[:80]) for cell in cells)  # TurnOrder
    found, seen = [_heading(folded(each)) for each in spaced], Counter[Heading]()
    total = Counter(found)
    for place, each in enumerate(found):
        seen[each] += 1
        if total[each] > 1 and each.role in _OF_A_PLAYER and not each.owner:
            found[place] = each._replace(owner=str(seen[each]))
    return found


def _heading(words: str) -> Heading:
    for role, pattern in (_OF_A_GAME | _OF_A_PLAYER).items():
        if re.fullmatch(pattern, words):
            return Heading(role)
    if _DURATION.search(words):
        return Heading("duration")
    if _OTHER.fullmatch(words):
        return Heading("other")
    for role, around in _ANY_OF_A_PLAYER.items():
        if found := around.fullmatch(words):
            rest = f"{found[1] or ''} {found['after'] or ''}".split()
            owner = " ".join(word for word in rest if word not in _FILLERS)
            if role != "name" or re.fullmatch(r"(seat )?(\d+|\w)", owner):  # not "player 1 win"
                return Heading(role, owner)
    return Heading("")
