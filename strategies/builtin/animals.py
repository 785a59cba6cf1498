from strategies.builtin.balanced import balanced

animals = balanced.fixing("animals", "`balanced`, blind to cities.", cities=0)
