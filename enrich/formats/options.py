"""What a user can ask of any format."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    """`columns` are the input's other columns that annotators may see; `colour` is for a terminal."""

    columns: tuple[str, ...] = ()
    colour: bool = False
