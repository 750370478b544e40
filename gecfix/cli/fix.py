"""`gecfix fix`"""

from typing import Any

import click

from gecfix.cli.options import linting_options


@click.command("fix")
@linting_options
@click.option(
    "--diff", is_flag=True, help="Write nothing; print a patch, and exit with 1 if there is one."
)
@click.option("--interactive", "-i", is_flag=True, help="Accept or reject each edit.")
@click.option(
    "--no-track-changes", is_flag=True, help="Edit Word files directly, not as tracked changes."
)
def fix(
    paths: tuple[str, ...], diff: bool, interactive: bool, no_track_changes: bool, **options: Any
) -> None:
    """Apply the findings in place, and list them.

    PATHS are files or directories (default: the current one). With -, standard input is corrected
    to standard output. `gecfix undo` reverts a fix. Exits with 0, or 2 on an error.
    """
    from gecfix.cli.fix_outputs import create_output
    from gecfix.cli.fix_summary import FixSummary
    from gecfix.cli.interactive import InteractivePrompt
    from gecfix.cli.run import LintRun, reject_piped_input
    from gecfix.errors import GecfixError, describe_error
    from gecfix.project.fixing import fix_chunk

    if not interactive:
        reject_piped_input(paths)
    elif "-" in paths:
        raise click.UsageError("--interactive reads answers from standard input, so it needs files")
    run = LintRun(paths, options)
    prompt = InteractivePrompt(run.configs, run.settings) if interactive else None
    output, summary = (
        create_output(run, diff, interactive),
        FixSummary(track_changes=not no_track_changes),
    )
    failed_name = None  # the later chunks of a file that failed are skipped
    for index, (chunk, report) in enumerate(run.generate_reports(not (diff or interactive))):
        if index == 0 and not interactive:  # a slow producer may have written by now
            reject_piped_input(paths, timeout=0)
        if report.name == failed_name:
            continue
        try:
            output.check_destination(report)
            if chunk.word_document and report.findings:  # before any prompt
                chunk.word_document.check_editable(not no_track_changes)
            findings = prompt.select_findings(report) if prompt else report.fixes
            output.write_chunk(chunk, report, fix_chunk(chunk, findings, not no_track_changes))
        except BrokenPipeError:
            raise
        except (OSError, GecfixError) as error:
            failed_name = report.name
            run.add_error(GecfixError(f"{report.name}: {describe_error(error)}"))
            continue
        summary.add_chunk(report, len(findings), chunk.is_last)
        if prompt and prompt.has_quit:
            break
    output.close()
    run.finish(summary.format(run.file_count, diff, interactive), diff and summary.edit_count > 0)
