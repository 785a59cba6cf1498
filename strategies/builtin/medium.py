from strategies.builtin.learned import learned

medium = learned.fixing(
    "medium",
    "`learned`, somewhat looser and more forgetful. A model of weaker play, not of any person.",
    temperature=5.5,
    recall=0.6,
)
