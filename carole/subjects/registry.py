"""The subject of each game that a certificate can be about, by the `game` of its problem."""

from typing import Any

from carole.core.subject import Saved, Subject
from carole.search.games import GAMES
from carole.subjects.codes import bounds, hats
from carole.subjects.codes import saved as one_code
from carole.subjects.codes.explain import argument as explain_code
from carole.subjects.liar import every, fixed
from carole.subjects.liar import play as liar_play
from carole.subjects.liar.explain import argument as explain_liar
from carole.subjects.liar.solving import describe as describe_liar
from carole.subjects.liar.variants.explain import argument as explain_variant
from carole.subjects.liar.variants.play import first_state as play_variant
from carole.subjects.liar.variants.solving import describe as describe_variant
from carole.subjects.trees import explain, play, saved
from carole.support.errors import InputError
from carole.support.wording import shown

LISTED = Subject(
    saved.SavedGame,
    saved.describe,
    explain.argument,
    play.first_state,
    holds=f"fixed guesses at over {saved.MOST_FIXED_BITS} bits, which carole bits prints",
)

SUBJECTS: dict[str, Subject[Any]] = {
    **dict.fromkeys(GAMES, LISTED),
    "liar": Subject(Saved, describe_liar, explain_liar, liar_play.first_state),
    "liar-variant": Subject(Saved, describe_variant, explain_variant, play_variant),
    "liar-fixed": Subject(
        Saved,
        fixed.describe,
        explain_code,
        liar_play.first_card,
        holds="questions that are all chosen beforehand, which carole play asks",
    ),
    "spencer": Subject(
        Saved,
        every.describe,
        every.argument,
        holds="a theorem about every number of questions, of which carole liar solves any one",
    ),
    "code": Subject(Saved, one_code.describe, one_code.argument, holds="a code"),
    "cover": Subject(Saved, bounds.describe, explain_code, holds="a code"),
    "pack": Subject(Saved, bounds.describe, explain_code, holds="a code"),
    "hats": Subject(
        Saved, hats.describe, explain_code, holds="the players' rule, which carole hats prints"
    ),
}


def subject_of(problem: dict[str, Any]) -> Subject[Any]:
    """The subject that a certificate's problem belongs to."""
    if problem["game"] not in SUBJECTS:
        raise InputError(f"This release cannot show the game {shown(problem['game'])}.")
    return SUBJECTS[problem["game"]]
