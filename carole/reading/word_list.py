"""A list of words for Wordle, from a file or from Python."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from carole.reading.source import Source, read_source
from carole.support.errors import InputError
from carole.support.files import PathLike
from carole.support.wording import plural, shown

Words = PathLike | Iterable[str]

# Words may be quoted and separated in any usual way, so a JSON list or a CSV column will do.
WORD = re.compile(r"""[^\s,;"\[\]]+""")


def folded(word: str) -> str:
    """A word in lower case, with each accented letter in one form."""
    return unicodedata.normalize("NFC", word.lower())


def read_wordle_lists(
    answers: Words, guesses: Words | None, encoding: str | None = None
) -> tuple[list[str], list[str]]:
    """The answers, and all that may be guessed: the listed guesses and the answers too."""
    secrets = read_word_list(answers, "answers", encoding=encoding)
    listed = (
        [] if guesses is None else read_word_list(guesses, "guesses", len(secrets[0]), encoding)
    )
    return secrets, list(dict.fromkeys(listed + secrets))


def read_word_list(
    given: Words, what: str, length: int = 0, encoding: str | None = None
) -> list[str]:
    """Distinct words in lower case, all of `length` letters, or else of one length."""
    if isinstance(given, str | os.PathLike):
        source = read_source(given, encoding)
        lines = (line.partition("#")[0] for line in source.lines())
        found = [(row, w) for row, line in enumerate(lines, 1) for w in WORD.findall(line)]
        found = [(row, word[1:-1] if word[0] == word[-1] == "'" else word) for row, word in found]
    elif isinstance(given, Iterable):
        source = Source(what, axes=("word", ""))
        found = list(enumerate(given, 1))
    else:
        raise InputError(f"{what}: {shown(given)} is neither a file nor a list of words.")
    if not found:
        raise source.error("there are no words.")
    for row, word in found:
        if not isinstance(word, str) or not folded(word).isalnum():
            raise source.error(f"{shown(word)} is not a word of letters or digits.", row)
    length = length or Counter(len(folded(word)) for _, word in found).most_common(1)[0][0]
    words: dict[str, int] = {}
    repeats = []
    for row, word in found:
        if (size := len(folded(word))) != length:
            raise source.error(
                f"{shown(word)} has {plural(size, 'letter')}, and the other words {length}.", row
            )
        if folded(word) in words:
            repeats.append((row, f"{shown(word)} is listed before, and counts once."))
        words[folded(word)] = row
    source.warn_of(repeats)
    return list(words)
