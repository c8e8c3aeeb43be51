"""Games whose secrets are listed: tables, higher or lower, bits, Mastermind and Wordle."""
