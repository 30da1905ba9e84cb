"""Which characters belong to a script."""


def is_latin_print(character: str) -> bool:
    """Whether Latin-script text may hold it: a letter, a digit, punctuation or a common sign."""
    code = ord(character)
    letters = 0x20 < code < 0x180 or 0x1E00 <= code < 0x1F00 or character in "ȘșȚțƠơƯưƏə"
    return (
        (letters and character.isprintable())
        or 0x20A0 <= code < 0x20C0
        or character in "–—‘’“”„…•™℃℉Ωμ≤≥≈"
    )
