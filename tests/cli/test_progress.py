import io
import logging
import sys

from gecfix.cli import progress


def test_terminal_shows_and_erases_bar(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(progress, "DISPLAY_DELAY", 0)
    reporter = progress.ProgressReporter(3)
    for expected in ("2,000 sentences checked; 0 of 3", "4,000 sentences checked; 1 of 3"):
        reporter.add_sentences(2000)
        reporter.clear()
        reporter.completed_file_count += 1
        assert expected in terminal.getvalue()
        assert terminal.getvalue().endswith("\x1b[2K")


def test_other_streams_get_log_lines(monkeypatch, caplog):
    monkeypatch.setattr(progress, "LOG_INTERVAL", 0)
    with caplog.at_level(logging.INFO, "gecfix"):
        progress.ProgressReporter(3).add_sentences(5)
    assert caplog.messages == ["5 sentences checked; 0 of 3 files done"]
