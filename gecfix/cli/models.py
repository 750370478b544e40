"""`gecfix models`"""

import shutil

import click

from gecfix.cli.console import print_message
from gecfix.models.manifest import Component, Model


@click.group("models")
def models() -> None:
    """List, install or remove converted models.

    NAMES are languages (en, zh) or model directories. The default is every shipped model.
    """


@models.command("list")
@click.argument("names", nargs=-1)
def list_models(names: tuple[str, ...]) -> None:
    """Show what is installed, and where."""
    from gecfix.reports.writer import escape_unprintable

    for name, model in _open_models(names).items():
        for component in model.components:
            label = f"{name} {component.role} ({component.config.backbone})"
            click.echo(escape_unprintable(f"{label}: {_describe_installation(component)}"))


@models.command("install")
@click.argument("names", nargs=-1)
def install_models(names: tuple[str, ...]) -> None:
    """Download and convert now, so that later runs need no network."""
    from gecfix.models import store

    for name, model in _open_models(names).items():
        for component in model.components:
            store.ensure_installed(component)
        print_message(f"{name} is ready.")


@models.command("remove")
@click.argument("names", nargs=-1)
@click.option(
    "--all", "remove_all", is_flag=True, help="Also older versions' and your own models' copies."
)
def remove_models(names: tuple[str, ...], remove_all: bool) -> None:
    """Delete converted copies. Model directories themselves are never touched."""
    from gecfix.models import store

    if remove_all:
        shutil.rmtree(store.get_store_directory(), ignore_errors=True)
    else:
        for model in _open_models(names).values():
            store.remove_model(model)
    print_message("Removed. Downloads stay in Hugging Face's cache; `hf cache rm` frees those.")


def _open_models(names: tuple[str, ...]) -> dict[str, Model]:
    from gecfix.models import store

    languages = store.list_shipped_languages()
    return {
        name: Model.open(f"shipped:{name}" if name in languages else name)
        for name in names or languages
    }


def _describe_installation(component: Component) -> str:
    from gecfix.models import store

    directory = store.get_install_path(component)
    if not directory.is_dir():
        return "not installed"
    if not store.is_installed(component):
        return f"damaged or outdated in {directory}; it is rebuilt on its next use"
    size = sum(path.stat().st_size for path in directory.rglob("*"))
    return f"installed, {size // 10**6} MB in {directory}"
