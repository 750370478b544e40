"""The language server: schedules checks of open documents, and handles the client's requests."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from gecfix import __version__
from gecfix.checker import Checker, CheckJob
from gecfix.errors import GecfixError
from gecfix.files.decoding import check_size
from gecfix.finding import Report
from gecfix.lsp.document import ADD_WORD_COMMAND, FIX_ALL_KIND, CheckedDocument
from gecfix.markup.readers import detect_syntax
from gecfix.project.baseline import Baseline
from gecfix.project.checking import create_checker, filter_findings
from gecfix.project.config import ConfigResolver
from gecfix.project.discovery import should_skip_named_file
from gecfix.settings import Syntax

logger = logging.getLogger(__name__)

DEBOUNCE_DELAY = 0.15  # seconds without a change before a check starts
_SYNTAX_BY_LANGUAGE_ID: dict[str, Syntax] = {
    "markdown": "markdown",
    "mdx": "markdown",
    "quarto": "markdown",
    "rmd": "markdown",
    "rst": "rst",
    "restructuredtext": "rst",
    "latex": "latex",
    "tex": "latex",
    "html": "html",
    "asciidoc": "asciidoc",
    "typst": "typst",
    "gitcommit": "commit",
    "git-commit": "commit",
    **dict.fromkeys(("javascript", "javascriptreact"), "javascript"),
    **dict.fromkeys(("typescript", "typescriptreact"), "typescript"),
    **dict.fromkeys(("shellscript", "sh", "bash"), "shell"),
    "python": "python",
    "rust": "rust",
    "go": "go",
    "java": "java",
    "c": "c",
    "cpp": "cpp",
    "csharp": "csharp",
    "ruby": "ruby",
    "text": "text",
    "plaintext": "text",
}


class GecfixServer(LanguageServer):
    """Checks documents on one worker thread, and keeps the models loaded."""

    def __init__(self) -> None:
        # Incremental sync would be wrong: pygls also ends lines at form feeds, and editors do not.
        super().__init__(
            "gecfix", __version__, text_document_sync_kind=lsp.TextDocumentSyncKind.Full
        )
        self._documents: dict[str, CheckedDocument] = {}
        self._tasks: dict[str, asyncio.Future[None]] = {}
        self._checkers: dict[object, Checker] = {}
        self._worker = ThreadPoolExecutor(1)
        self._last_error_message = ""

    def get_path(self, uri: str) -> Path:
        """Return the path for `uri`. An unsaved document is placed in the workspace root."""
        return Path(to_fs_path(uri) or Path(self.workspace.root_path or ".", "untitled"))

    def schedule_check(self, uri: str) -> None:
        """Check the document `uri` after `DEBOUNCE_DELAY`, replacing any pending check."""
        self.discard_results(uri)
        self._tasks[uri] = asyncio.ensure_future(self._publish_diagnostics(uri))

    def discard_results(self, uri: str) -> None:
        """Drop the findings of the document `uri`, and cancel its pending check."""
        self._documents.pop(uri, None)
        if task := self._tasks.pop(uri, None):
            task.cancel()

    async def wait_for_results(self, uri: str) -> CheckedDocument | None:
        """Return the findings of the current version of `uri`, or None if it is not open."""
        while (task := self._tasks.get(uri)) and not task.done():
            await asyncio.wait([task])
        return self._documents.get(uri)

    def show_error(self, error: Exception) -> None:
        """Show `error` in the editor, unless it repeats the previous one."""
        message = str(error)
        if not isinstance(error, GecfixError | OSError):
            logger.error("internal error", exc_info=error)
            message = f"internal error: {error!r}"
        if message != self._last_error_message:
            self.window_show_message(
                lsp.ShowMessageParams(lsp.MessageType.Error, f"gecfix: {message}")
            )
        self._last_error_message = message

    async def _publish_diagnostics(self, uri: str) -> None:
        await asyncio.sleep(DEBOUNCE_DELAY)
        source = self.workspace.get_text_document(uri)
        version = source.version
        arguments = self.get_path(uri), source.source, source.language_id or ""
        try:
            report = await asyncio.get_running_loop().run_in_executor(
                self._worker, self._check_text, *arguments
            )
            self._last_error_message = ""
        except Exception as error:
            self.show_error(error)
            report = Report(uri, "", "text")
        workspace = self.client_capabilities.workspace
        edit_capabilities = workspace.workspace_edit if workspace else None
        supports_versions = edit_capabilities and edit_capabilities.document_changes
        document = self._documents[uri] = CheckedDocument(
            uri, version, report, self.workspace.position_codec, bool(supports_versions)
        )
        self.text_document_publish_diagnostics(
            lsp.PublishDiagnosticsParams(uri, document.build_diagnostics(), version)
        )

    def _check_text(self, path: Path, text: str, language_id: str) -> Report:
        configs = ConfigResolver()  # not cached, so an edited config or word list applies at once
        if should_skip_named_file(path, configs):
            return Report(str(path), "", "text")
        settings = configs.get_settings(path)
        syntax: Syntax | None = settings.syntax
        if syntax == "auto":
            syntax = detect_syntax(path)
        if not (syntax := syntax or _SYNTAX_BY_LANGUAGE_ID.get(language_id)):
            return Report(str(path), "", "text")
        check_size(len(text))
        key = settings.model, settings.device, settings.threads, settings.no_cache
        if key not in self._checkers:
            self._checkers[key] = create_checker(settings, configs)
        report = self._checkers[key].report(CheckJob(str(path), text, syntax, settings))
        filter_findings(report, Baseline(Path(settings.baseline)) if settings.baseline else None)
        return report


def _handle_change(
    server: GecfixServer, params: lsp.DidOpenTextDocumentParams | lsp.DidChangeTextDocumentParams
) -> None:
    server.schedule_check(params.text_document.uri)


def _handle_close(server: GecfixServer, params: lsp.DidCloseTextDocumentParams) -> None:
    server.discard_results(params.text_document.uri)
    server.text_document_publish_diagnostics(
        lsp.PublishDiagnosticsParams(params.text_document.uri, [])
    )


async def _handle_code_action(
    server: GecfixServer, params: lsp.CodeActionParams
) -> list[lsp.CodeAction]:
    document = await server.wait_for_results(params.text_document.uri)
    return document.build_code_actions(params.range, params.context.only) if document else []


def _handle_add_word(server: GecfixServer, uri: str, word: str) -> None:
    try:
        ConfigResolver().add_word(server.get_path(uri), word)
    except (GecfixError, OSError) as error:
        server.show_error(error)
        return
    for open_uri in server.workspace.text_documents:
        server.schedule_check(open_uri)


def create_server() -> GecfixServer:
    """Return a server with all handlers registered."""
    server = GecfixServer()
    server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)(_handle_change)
    server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)(_handle_change)
    server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)(_handle_close)
    options = lsp.CodeActionOptions(code_action_kinds=[lsp.CodeActionKind.QuickFix, FIX_ALL_KIND])
    server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, options)(_handle_code_action)
    server.command(ADD_WORD_COMMAND)(_handle_add_word)
    return server
