"""How `balanced` judges. Read in order: `persons`, `worth`, `valuation`, `outlook`, `takes`.
`expansion` adds new cards and `[end]` to `worth`.

A `Four` is four numbers, one for each row or colour, that are added and multiplied together:
`rows.persons + 1` means "one more person, in each row".
"""
