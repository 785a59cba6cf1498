"""Cards and moves as small whole numbers, and the limits that size the engine's arrays."""

import numpy as np

COLOUR_NAMES = ("yellow", "red", "green", "blue")
COLOURS = ROWS = 4

# A coloured card is colour * KINDS + kind. Kinds 0, 1 and 2 are the persons worth 1, 2 and 3.
ANIMAL, CITY, KINDS = 3, 4, 5
ANIMAL_JOKER, CITY_JOKER, BONUS_JOKER, CARDS = 20, 21, 22, 23
FOLLOWER = CARDS  # played like a card: a move is card * ROWS + row
NONE = -1  # no seat, row, colour or card

# A new card is FIRST_NEW + kind * SLOTS + colour. A colourless one has the last slot.
MAX_NEW_KINDS, COLOURLESS, SLOTS = 8, COLOURS, COLOURS + 1
FIRST_NEW = FOLLOWER + 1
ALL_CARDS = FIRST_NEW + MAX_NEW_KINDS * SLOTS
# What a new card's `per` may count: these words, and from PER_KIND on the new kinds.
PER_WORDS = ("card", "person", "animal", "city")
PER_CARD, PER_PERSON, PER_ANIMAL, PER_CITY, PER_KIND = range(5)


CARD_NAMES = tuple(
    [f"{colour}-{kind}" for colour in COLOUR_NAMES for kind in (1, 2, 3, "animal", "city")]
    + ["animal-joker", "city-joker", "bonus-joker", "follower"]
)
COLOUR_OF = np.array(
    [card // KINDS for card in range(ANIMAL_JOKER)]
    + [NONE] * (FIRST_NEW - ANIMAL_JOKER)
    + [*range(COLOURS), NONE] * MAX_NEW_KINDS
)
PERSON_VALUE = np.array([1, 2, 3, 0, 0] * COLOURS + [0] * 4)

SOURCE_NAMES = ("persons", "animals", "cities", "bonus", "strays", "house", "new_cards")
FROM_PERSONS, FROM_ANIMALS, FROM_CITIES, FROM_BONUS, FROM_STRAYS, FROM_HOUSE = range(6)
FROM_NEW_CARDS, SOURCES = 6, 7
PATHS = 3  # the first sources. Each has cards of its own, which a specialist may ignore

DEALER_NAMES = ("last follower", "rotate", "lowest score", "highest score")
LAST_FOLLOWER, ROTATE, LOWEST_SCORE, HIGHEST_SCORE = range(4)

MIN_PLAYERS, MAX_PLAYERS = 2, 5
MAX_DECK = 400
MAX_ROUNDS = MAX_DECK // MIN_PLAYERS
MAX_HAND = 12
MAX_TABLE = 60  # entries in the animal table, or in a new card's sets
MAX_POINTS = 10_000  # in any entry, and from a house rule for one take
MAX_HOUSE_RULES = 8
