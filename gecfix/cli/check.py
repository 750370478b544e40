"""`gecfix check`"""

import sys
from typing import TYPE_CHECKING, Any

import click

from gecfix.cli.console import format_count
from gecfix.cli.options import linting_options

if TYPE_CHECKING:
    from gecfix.cli.run import LintRun


@click.command("check")
@linting_options
@click.option(
    "--update-baseline",
    is_flag=True,
    help="Record these files' findings in the baseline, and create it if necessary.",
)
def check(paths: tuple[str, ...], update_baseline: bool, **options: Any) -> None:
    """Report findings, and change no text.

    PATHS are files or directories (default: the current one), or - for standard input.
    Exits with 0 if clean, 1 on findings and 2 on an error.
    """
    from gecfix.cli.run import LintRun, reject_piped_input

    reject_piped_input(paths)
    run = LintRun(paths, options, include_old=update_baseline)
    if update_baseline:
        _update_baseline(run)
    else:
        _report_findings(run)


def _report_findings(run: LintRun) -> None:
    from gecfix.reports import make_writer

    writer = make_writer(run.settings, sys.stdout)
    finding_count = fixable_count = 0
    for _, report in run.generate_reports():
        writer.write(report)
        finding_count += len(report.findings)
        fixable_count += len(report.fixes)
    writer.close()
    findings, files = format_count(finding_count, "finding"), format_count(run.file_count, "file")
    if finding_count:
        run.finish(f"{findings} in {files}; `gecfix fix` would fix {fixable_count:,}.", True)
    run.finish(f"No findings in {files}.", False)


def _update_baseline(run: LintRun) -> None:
    from gecfix.reports import make_writer

    if not run.baseline:
        raise click.UsageError("--update-baseline needs --baseline FILE")
    finding_count = 0
    for _, report in run.generate_reports():
        run.baseline.record_findings(report)
        finding_count += len(report.findings)
    run.baseline.save()
    make_writer(run.settings, sys.stdout).close()  # `json` and `sarif` output stays valid
    findings, files = format_count(finding_count, "finding"), format_count(run.file_count, "file")
    run.finish(f"Recorded {findings} from {files} in {run.baseline.path}.", False)
