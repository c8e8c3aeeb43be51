"""The search for the best adaptive strategy in a game whose secrets are listed."""
