"""What a user can ask of any format."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ontology.questionnaire import Questionnaire


@dataclass(frozen=True)
class Options:
    """`columns` are the input's other columns that annotators may see; `colour` is for a terminal.

    `plain` leaves out every span and definition, for a first phase or a control arm.
    """

    columns: tuple[str, ...] = ()
    colour: bool = False
    plain: bool = False
    questionnaire: "Questionnaire | None" = None
