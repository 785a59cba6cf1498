from strategies.builtin.balanced import balanced

persons = balanced.fixing(
    "persons", "`balanced`, blind to animals and cities.", animals=0, cities=0
)
