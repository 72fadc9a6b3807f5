from ._columns import Levels, Numbers
from ._library import Handle


def interpret(name: str, column: Levels, model: Handle | None) -> Numbers | Levels:
    return column
