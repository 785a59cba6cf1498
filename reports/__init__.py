"""From matches to answers: statistics, tuning, the questions, and the report that shows them."""
