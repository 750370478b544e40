"""The output formats, one module each."""

from pkgutil import resolve_name
from typing import TextIO

from gecfix.reports.writer import Writer
from gecfix.settings import OutputFormat, Settings

# The writer class for each value of `--output-format`. Only the selected one is imported.
WRITERS: dict[OutputFormat, str] = {
    "full": "gecfix.reports.full:FullWriter",
    "concise": "gecfix.reports.concise:ConciseWriter",
    "json": "gecfix.reports.json:JsonWriter",
    "sarif": "gecfix.reports.sarif:SarifWriter",
    "github": "gecfix.reports.github:GithubWriter",
    "m2": "gecfix.reports.m2:M2Writer",
    "html": "gecfix.reports.html:HtmlWriter",
}


def make_writer(settings: Settings, stream: TextIO) -> Writer:
    """Return the writer for `settings.output_format`, which writes to `stream`."""
    writer_class: type[Writer] = resolve_name(WRITERS[settings.output_format])
    return writer_class(stream, settings)
