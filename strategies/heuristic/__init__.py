"""How `balanced` judges. Read in order: `persons`, `worth`, `valuation`, `outlook`, `takes`.
`expansion` adds new cards to `worth`, and `new_cards` adds them to `valuation`.

A `Four` is four numbers, one for each row or colour, that are added and multiplied together:
`rows.persons + 1` means "one more person, in each row". Its numbers have single precision, so
reordering a formula changes close calls, and with them the seeded games.
"""
