from strategies.learned import learned

medium = learned.fixing(
    "medium",
    "`learned`, somewhat looser and more forgetful. A model of weaker play, not of any person.",
    temperature=4,
    recall=0.6,
)
