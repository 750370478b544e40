"""Read and extend files that list the user's words, one on each line."""

from pathlib import Path

from gecfix.errors import GecfixError, describe_error
from gecfix.files.decoding import decode, open_file, read_whole

WORD_LIST_NAME = ".gecfix-words"


def read_word_list(path: Path) -> list[str]:
    """Return the entries of the word list at `path`, without blank lines and `#` comments."""
    try:
        with open_file(path) as file:
            lines = read_whole(file).text.splitlines()
    except (OSError, GecfixError) as error:
        raise GecfixError(f"{path}: {describe_error(error)}") from error
    return [word for line in lines if (word := line.strip()) and not word.startswith("#")]


def append_word(path: Path, word: str) -> None:
    """Append `word` to the word list at `path`, in its encoding and with its line terminator."""
    contents = decode(path.read_bytes() if path.exists() else b"")
    newline = "\r\n" if "\r\n" in contents.text else "\n"
    separator = newline if contents.text and not contents.text.endswith(("\n", "\r")) else ""
    data = contents.encode(separator + word + newline).removeprefix(contents.byte_order_mark)
    with path.open("ab") as file:
        file.write(data)
