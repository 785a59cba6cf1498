from strategies.builtin.learned import learned

easy = learned.fixing(
    "easy",
    "`learned`, much looser and more forgetful. A model of weaker play, not of any person.",
    temperature=9.5,
    recall=0.3,
)
