"""The files that a session's recording goes to, and what the player must be told of them."""

from pathlib import Path

from game.base.files import write_error
from game.replay.journal import Journal
from game.replay.log import Log
from game.replay.output import InUse, free_name, open_output


class SessionFiles:
    """The journal and the file of --record. Each method takes the log that they store."""

    def __init__(self, record: Path | None, wants_journal: bool) -> None:
        self.record = record
        self.wants_journal = wants_journal
        self.journal: Journal | None = None
        self.notices: list[str] = []
        self._said: set[str] = set()

    def open_record(self) -> Log | None:
        """The log for the file of --record, if there is one. Raises InputError."""
        if (path := self.record) is None:
            return None
        try:
            log, kept = open_output(path)
        except InUse:
            self.record = free_name(path, "-", 2)
            self.notices.append(f"{path} is in use, so this window records to {self.record}")
            return self.open_record()
        if kept is not None:
            self.notices.append(f"The last recording in {path} is kept as {kept}")
        return log

    def open_journal(self, log: Log) -> None:
        if not self.wants_journal:
            return
        try:
            self.journal = Journal()
            log.store_in(self.journal.path, self.journal.file)
        except OSError as error:
            self.say_once(f"A crash would lose unsaved work: {write_error(error.filename, error)}")

    def flush_journal(self) -> None:
        if self.journal is not None:
            self.journal.flush()

    def retry(self, log: Log) -> None:
        """Writes whatever the disk has refused so far."""
        self.flush_journal()
        if any(each.fault for each in _with_copy(log)):
            log.flush()

    def close(self, log: Log, *, keep_work: bool) -> None:
        for each in _with_copy(log):
            each.close()
        if self.journal is not None:
            self.journal.close(keep_work=keep_work)
            self.journal = None

    def report_faults(self, log: Log) -> None:
        for each in _with_copy(log):
            if each.fault is not None:
                cause = write_error(each.path, each.fault)
                self.say_once(f"The recording is in memory only: {cause}")

    def say_once(self, notice: str) -> None:
        """For what would be noticed on every frame."""
        if notice not in self._said:
            self._said.add(notice)
            self.notices.append(notice)


def _with_copy(log: Log) -> list[Log]:
    return [log] if log.copy is None else [log, log.copy]
