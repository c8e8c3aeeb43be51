"""The card guessing game: two guesses at each card, with a hint between them."""
