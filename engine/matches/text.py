"""Making what engines and users say safe to show."""


def printable(text: str, limit: int = 80) -> str:
    """One line of bounded length, with no control characters."""
    text = "".join(char if char.isprintable() else " " for char in text[: limit + 1]).strip()
    return text if len(text) <= limit else text[:limit] + "..."
