"""Every entry, by name."""

from carole.proofs.theorems import blog, cards, codes, davis, hats, nim, spencer
from carole.proofs.theorems.entry import Entry

CATALOGUE = {
    found.name: found
    for module in (spencer, davis, hats, nim, codes, blog, cards)
    for found in vars(module).values()
    if isinstance(found, Entry)
}
