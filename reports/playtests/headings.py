"""What a heading says about its column."""

import re

from reports.playtests.cells import folded
from simulator.engine.cards import SOURCE_NAMES

ROLES = ("game", "player", "score", "seat", *SOURCE_NAMES, "person", "category", "ignore")
OF_A_PLAYER = ("player", "score", "seat", "starter", "incomplete", *SOURCE_NAMES)
A_GAME = re.compile(r"(?i)((game|play|match|spiel|partie|g|#)[ #]*)?\d+( scores?|:)?")
TOTALS = re.compile(  # but not Average Joe, and not Sum, who may be a person
    r"((grand |sub ?)?totals?|sums|averages?|avg|mean|median|gesamt|summe|schnitt|wins|games)"
    r"( (scores?|points|played|won|of|for|all|per|games?|so far|\d+))*"
)
_POINTS = "scores?|points?|pts|vps?|punkte|punten|puntos"
_GAME_WORDS = {
    "game": "(play|match|test|play ?test)( (id|no|nr|number|#))?|(game|spiel) (no|nr|number|#)"
    "|id|no|nr|number|#|partie|partida|table|group|session|evening|night|tisch|day|when|datum"
    "|fecha|((play|game) ?)?date( played| ?time)?|played( on| at)?|timestamp",
    "title": "(board ?)?game|spiel|spel|jeu|juego|(game|object|bgg) ?(name|title|id)|title",
    "round": r"(round|runde)( \d+.*)?",
    "incomplete": "incomplete|unfinished|ignored?|abandoned",
    "category": "category|source|kategorie",
    "ignore": r".*\b(length|duration|minutes|mins|minuten|(play ?)?time|(spiel)?dauer|spielzeit"
    r"|notes?|comments?|remarks?|notizen|location|venue|rounds|players|place|rank|rating|version"
    r"|edition|rules? ?set|year|month|week|quantity|count|index|winners?|winning|sieger|highest"
    r"|lowest|margin|spread)\b.*|(high|low|best|top) score|(average|avg|mean|median)( score)?"
    r"|rules|position|wins?|(player \d+ )?(user ?name|user ?id|colou?r|new|win)|now ?in ?stats"
    r"|file|line|win share|turn|row|(cards|herd|chest|kept) .*",  # the last are our own exports'
}
# Around these may stand whose they are, as in "player 2 score" or "Anna's seat".
_PLAYER_WORDS = {
    "persons": f"(persons|people|personen)( ({_POINTS}))?|person ({_POINTS})",
    "animals": f"(animals?|herds?|tiere)( ({_POINTS}))?",
    "cities": f"(city|cities|buildings?|stadte|gebaude)( ({_POINTS}))?",
    "bonus": f"(bonus( jokers?)?|dragon( and| or)? fairy|drache( und)? fee)( ({_POINTS}))?",
    "strays": f"stray(s| cards?)?( ({_POINTS}))?",
    "house": f"house( rules?)?( ({_POINTS}))?",
    "new_cards": f"new cards?( ({_POINTS}))?",
    "score": f"((final|total|end|victory|gesamt) ?)?({_POINTS})|final|total|sum|result"
    "|gesamt|summe|ergebnis",
    "starter": "(start(ing)?|first) ?player|starter|started|starts|(went |who went )?first"
    "|startspieler",
    "seat": "seat( ?(order|no|number))?|start(ing)? ?(position|order)|(turn |play )?order|sitz",
    "player": "(player ?)?name|player|person|who|wer|spieler|speler|joueur|jugador|nom|nombre|naam",
}
_FILLERS = ("player", "name", "p", "s", "from")


def role_and_owner(heading: str) -> tuple[str, str]:
    """The role is "" for an unknown heading, such as a person's name."""
    words = folded(re.sub("(?<=[a-z])(?=[A-Z])", " ", heading[:80]))  # TurnOrder
    for role, pattern in (_GAME_WORDS | _PLAYER_WORDS).items():
        if re.fullmatch(pattern, words):
            return role, ""
    for role, pattern in _PLAYER_WORDS.items():
        if found := re.fullmatch(rf"(?:(.*?) )??(?:{pattern})(?: (?P<after>.*))?", words):
            around = f"{found[1] or ''} {found['after'] or ''}".split()
            return role, " ".join(word for word in around if word not in _FILLERS)
    return "", ""
