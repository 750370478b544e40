"""Send the `gecfix` logger's records to standard error."""

import logging

from gecfix.cli.console import print_message


class _ConsoleHandler(logging.Handler):
    """Writes each record as one escaped line, because records quote the user's text."""

    def emit(self, record: logging.LogRecord) -> None:
        prefix = "debug: " if record.levelno <= logging.DEBUG else ""
        print_message(prefix + self.format(record))


_HANDLER = _ConsoleHandler()


def configure_logging(verbose: bool) -> None:
    """Show INFO records and above, and DEBUG records too if `verbose`."""
    logger = logging.getLogger("gecfix")
    logger.addHandler(_HANDLER)
    logger.setLevel(logging.DEBUG if verbose else logging.INFO)
