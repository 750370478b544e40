"""Progress on standard error, shown only when a run is slow."""

import logging
import sys
import time
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

logger = logging.getLogger(__name__)

DISPLAY_DELAY = 1.0  # seconds before a terminal shows the bar; faster runs never import it
LOG_INTERVAL = 30.0  # seconds between log lines when standard error is not a terminal


class ProgressReporter:
    """A transient progress bar on a terminal, and periodic log lines elsewhere.

    Args:
        total_file_count: The number of files in the run.
    """

    def __init__(self, total_file_count: int) -> None:
        self.completed_file_count = 0
        self._total_file_count, self._sentence_count = total_file_count, 0
        self._is_terminal = sys.stderr is not None and sys.stderr.isatty()
        self._is_visible = False
        delay = DISPLAY_DELAY if self._is_terminal else LOG_INTERVAL
        self._next_update = time.monotonic() + delay

    def add_sentences(self, sentence_count: int) -> None:
        """Count `sentence_count` more checked sentences, and update the display if it is due."""
        self._sentence_count += sentence_count
        if time.monotonic() < self._next_update:
            return
        text = (
            f"{self._sentence_count:,} sentences checked; "
            f"{self.completed_file_count} of {self._total_file_count} files done"
        )
        if self._is_terminal:
            (task_id,) = self._bar.task_ids
            self._bar.update(task_id, description=text, completed=self.completed_file_count)
            self._bar.start()
            self._bar.refresh()
            self._is_visible = True
        else:
            logger.info(text)
            self._next_update = time.monotonic() + LOG_INTERVAL

    def clear(self) -> None:
        """Erase the bar, so that other output can be written."""
        if self._is_visible:
            self._bar.stop()
            self._is_visible = False

    @cached_property
    def _bar(self) -> Progress:
        from rich.console import Console
        from rich.progress import BarColumn, Progress

        bar = Progress(
            BarColumn(20),
            "{task.description}",
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        bar.add_task("", total=self._total_file_count)
        return bar
