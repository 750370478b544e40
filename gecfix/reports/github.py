"""The `github` format: GitHub Actions annotations."""

from gecfix.finding import Report
from gecfix.reports.repository_paths import get_repository_path
from gecfix.reports.writer import Writer, escape_unprintable, format_explanation

_PROPERTY_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A", ":": "%3A", ",": "%2C"})


class GithubWriter(Writer):
    """Writes an `::error` workflow command for each finding."""

    def write(self, report: Report) -> None:
        path = get_repository_path(report.name).as_posix()
        path = escape_unprintable(path.translate(_PROPERTY_ESCAPES))
        for finding in report.findings:
            location = f"file={path},line={finding.line},endLine={finding.end_line}"
            if finding.line == finding.end_line:  # GitHub accepts columns only within one line
                location += f",col={finding.column},endColumn={finding.end_column}"
            message = format_explanation(finding).replace("%", "%25")
            self.stream.write(f"::error title=gecfix ({finding.rule}),{location}::{message}\n")
