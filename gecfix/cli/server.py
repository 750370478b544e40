"""`gecfix server`"""

import click

from gecfix.errors import GecfixError


@click.command("server")
@click.option(
    "--stdio", is_flag=True, hidden=True, help="Some editors pass this; it is the only mode."
)
def server(stdio: bool) -> None:
    """Run the language server on standard input and output."""
    try:
        from gecfix.lsp.server import create_server
    except ModuleNotFoundError as error:
        raise GecfixError(
            f"the server needs {error.name}; install gecfix with its `server` extra"
        ) from error
    create_server().start_io()
