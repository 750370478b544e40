"""The command line: one module for each command, imported only when it is needed."""

import io
import os
import sys
from pkgutil import resolve_name
from typing import Any

import click

from gecfix import __version__
from gecfix.cli import console
from gecfix.errors import GecfixError

# The click command for each name that users type, in the order of `gecfix --help`.
COMMANDS = {
    "check": "gecfix.cli.check:check",
    "fix": "gecfix.cli.fix:fix",
    "undo": "gecfix.cli.undo:undo",
    "init": "gecfix.cli.init:init",
    "explain": "gecfix.cli.explain:explain",
    "models": "gecfix.cli.models:models",
    "server": "gecfix.cli.server:server",
    "train": "gecfix.cli.train:train",
    "corrupt": "gecfix.cli.corrupt:corrupt",
    "evaluate": "gecfix.cli.evaluate:evaluate",
    "calibrate": "gecfix.cli.calibrate:calibrate",
}
EXIT_ERROR = 2
EXIT_INTERRUPTED = 130  # 128 + SIGINT
EXIT_BROKEN_PIPE = 141  # 128 + SIGPIPE


class _LazyGroup(click.Group):
    """Loads commands from `COMMANDS`, and keeps exit status 1 for findings alone."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return resolve_name(COMMANDS[cmd_name]) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SystemExit, click.exceptions.Exit, click.UsageError:
            raise
        except KeyboardInterrupt, click.Abort:
            ctx.exit(EXIT_INTERRUPTED)
        except BrokenPipeError:
            console.discard_output(sys.stdout)
            ctx.exit(EXIT_BROKEN_PIPE)
        except (GecfixError, OSError, click.ClickException) as error:
            console.print_error(error)
        except MemoryError:
            console.print_error(
                "out of memory; English needs about 1 GB, and twice that on first use"
            )
        except BaseException as error:  # a panic in a Rust extension is not an `Exception`
            console.print_internal_error(error)
        ctx.exit(EXIT_ERROR)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="gecfix")
def cli() -> None:
    """Find and fix grammar errors in English and Chinese, and leave every other byte alone."""
    from gecfix.cli.log import configure_logging

    configure_logging(verbose=False)


def main() -> None:
    """Run the `gecfix` executable."""
    # The model replicas use every core, so other thread pools would only compete with them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    cli(prog_name="gecfix")
