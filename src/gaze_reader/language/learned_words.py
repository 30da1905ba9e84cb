"""The words learned while reading, in an SQLite file that a kill at any moment leaves whole."""

import logging
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_data_path

from gaze_reader.errors import GazeReaderError

APPLICATION = 0x475A4C57
VERSION = 1
MAX_LEARNED = 10_000
MAX_PENDING = 10_000

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS words (
    language TEXT, word TEXT, readings INTEGER, learned INTEGER, PRIMARY KEY (language, word)
);
PRAGMA application_id = {APPLICATION};
PRAGMA user_version = {VERSION};
COMMIT;
"""
_WAIT_MS_WHILE_READING = 10


def learned_path(setting: str = "") -> Path:
    """The file that the `learned` setting names, or the user's own if it is empty."""
    return Path(setting).expanduser() if setting else user_data_path("gaze_reader") / "learned.db"


class LearnedWords:
    """One language's words, with their confident readings: `learned`, or `pending` further ones."""

    def __init__(self, path: Path, language: str) -> None:
        self._path, self._language = path, language
        self._unsaved: set[str] = set()
        with self._explained():
            path.parent.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(path, check_same_thread=False)
            self._prepare()
            rows = self._database.execute(
                "SELECT word, readings, learned FROM words WHERE language = ? ORDER BY rowid",
                (language,),
            ).fetchall()
        self.learned: dict[str, int] = {word: count for word, count, done in rows if done}
        self.pending: dict[str, int] = {word: count for word, count, done in rows if not done}

    def add_reading(self, word: str, needed: int) -> bool:
        """Count a reading of a word not yet learned. Returns whether that makes it learned."""
        readings = self.pending.pop(word, 0) + 1
        learned = readings >= needed and len(self.learned) < MAX_LEARNED
        (self.learned if learned else self.pending)[word] = readings
        self._unsaved.add(word)
        if len(self.pending) > MAX_PENDING:
            stalest = next(iter(self.pending))
            del self.pending[stalest]
            self._unsaved.add(stalest)
        try:
            self._save(_WAIT_MS_WHILE_READING)
        except GazeReaderError as error:
            logging.getLogger(__name__).warning("%s; saving is tried again at the next word", error)
        return learned

    def remove(self, words: Iterable[str]) -> None:
        for word in list(words):
            self.learned.pop(word, None)
            self.pending.pop(word, None)
            self._unsaved.add(word)
        self._save(5000)

    def close(self) -> None:
        self._database.close()

    def _prepare(self) -> None:
        application, version, tables = self._database.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if tables and (application, version) != (APPLICATION, VERSION):
            raise GazeReaderError(f"{self._path} is no file of learned words for this release")
        # With a write-ahead log, a commit is safe from a kill without waiting for the disk.
        self._database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
        if not tables:
            self._database.executescript(_SCHEMA)

    def _save(self, wait_ms: int) -> None:
        with self._explained(), self._database as database:
            database.execute(f"PRAGMA busy_timeout = {wait_ms}")
            for word in self._unsaved:
                key = (self._language, word)
                database.execute("DELETE FROM words WHERE language = ? AND word = ?", key)
                if readings := self.learned.get(word) or self.pending.get(word):
                    row = (*key, readings, word in self.learned)
                    database.execute("INSERT INTO words VALUES (?, ?, ?, ?)", row)
        self._unsaved.clear()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise GazeReaderError(f"cannot keep learned words in {self._path}: {error}") from error
