"""Small pieces of English that the window, the terminal and the report share."""


def counted(count: int, one: str, many: str = "") -> str:
    """A number with its noun: 1 photo, 1,200 photos."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def letters(position: int) -> str:
    """As on a spreadsheet's columns, from position 0: A to Z, then AA."""
    rest, last = divmod(position, 26)
    return (letters(rest - 1) if rest else "") + chr(ord("A") + last)
