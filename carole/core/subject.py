"""Why no strategy does better: the adversary of an accepted certificate, retold in words."""

MOST_CASES = 6  # that are listed at one point of an argument
MOST_LEVELS = 3  # of lemmas that it follows down
