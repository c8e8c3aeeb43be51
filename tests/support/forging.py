"""Changing certificates, on purpose or at random."""

import copy

ODDITIES = [None, True, [], {}, "", "0", "1", "f", "mean", "name", "fixed", "rows", 0, 1, 10**6]
GONE = ...  # It stands for a part that is taken out, and prints alike in every process.


def altered(genuine, changes):
    """A genuine certificate with values changed, each at a path such as "adversary 0 4 spare"."""
    forged = copy.deepcopy(genuine)
    for path, value in changes.items():
        *above, last = (int(key) if key.isdigit() else key for key in path.split())
        place = forged
        for key in above:
            place = place[key]
        if value is GONE:
            del place[last]
        else:
            place[last] = value
    return forged


def places(value):
    """Each container and key in a JSON value."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def mutate(certificate, draw):
    part = draw.choice(["problem", "claim", "strategy", "adversary", "adversary"])
    container, key = draw.choice([(certificate, part), *places(certificate[part])])
    old, move = container[key], draw.random()
    if move < 0.55 and type(old) is int:
        container[key] = old + draw.choice([-1, 1, 2])
    elif move < 0.55 and type(old) is str and old.isdigit():
        container[key] = str(abs(int(old) + draw.choice([-1, 1])))
    elif move < 0.7 and isinstance(container, list):
        del container[key]
    elif move < 0.85 and isinstance(container, list):
        container.insert(draw.randrange(len(container)), copy.deepcopy(old))
    else:
        container[key] = copy.deepcopy(draw.choice(ODDITIES))
