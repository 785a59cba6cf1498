from strategies.builtin.balanced import balanced

cities = balanced.fixing("cities", "`balanced`, blind to animals.", animals=0)
