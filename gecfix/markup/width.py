"""The width of text in a terminal or an aligned table."""


def get_display_width(text: str) -> int:
    """Return the number of columns that `text` occupies."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
