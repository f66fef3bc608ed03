"""What the default distiller needs to know of a language."""

import re
from dataclasses import dataclass

from memctl.model.intakes import Kind


def any_of(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{each})" for each in alternatives), re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class Language:
    lead_in: re.Pattern[str]
    """Words at a sentence's start that say nothing: "by the way"."""
    request: re.Pattern[str]
    """What asks for the rest of the sentence to be kept: "remember that"."""
    lesson: re.Pattern[str]
    """The one kind of request that an assistant can make."""
    correction: re.Pattern[str]
    """What opens a correction: "no", "actually"."""
    corrected: re.Pattern[str]
    """The form of a statement that is worth keeping only as a correction."""
    introduces_paste: re.Pattern[str]
    """What shows that the sentences after it are someone else's."""
    doubtful: re.Pattern[str]
    """Questions, suppositions, jokes and hearsay."""
    dangling: re.Pattern[str]
    """What cannot be understood without the turns before it."""
    passing: re.Pattern[str]
    """What is about the present task or day."""
    standing: re.Pattern[str]
    """What overrules that: "from now on"."""
    lasting: tuple[tuple[Kind, re.Pattern[str]], ...]
    """The forms of what is worth keeping. The first that fits gives the kind."""

    def kind_of(self, statement: str) -> Kind | None:
        return next((kind for kind, form in self.lasting if form.search(statement)), None)
