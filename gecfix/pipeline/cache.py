"""Results by the hash of a text, in SQLite. It is only a cache: any failure is a miss."""

import hashlib
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress

import msgspec

from gecfix.paths import create_private_directory, get_cache_directory


class Cache[T]:
    """Keeps the newest `max_entries` results in the database `name`.

    `namespace` is part of every key, and must cover all else that a result depends on.
    """

    def __init__(self, name: str, value_type: type[T], namespace: str, max_entries: int) -> None:
        self.path, self.max_entries = (
            get_cache_directory() / "results" / f"{name}.sqlite",
            max_entries,
        )
        self.namespace = hashlib.sha256(namespace.encode()).hexdigest()  # it goes into every key
        self.decoder = msgspec.msgpack.Decoder(value_type)

    def get_many(self, texts: Sequence[str]) -> dict[str, T]:
        results = {}
        with self._open_transaction() as database:
            for text in texts:
                key = self._compute_key(text)
                row = database.execute("SELECT value FROM results WHERE key = ?", [key]).fetchone()
                if (
                    row
                    and isinstance(row[0], bytes)
                    and row[0][:4] == _compute_checksum(key, row[0][4:])
                ):
                    results[text] = self.decoder.decode(row[0][4:])
        return results

    def put_many(self, results: Mapping[str, T]) -> None:
        rows = []
        for text, value in results.items():
            key, data = self._compute_key(text), msgspec.msgpack.encode(value)
            rows.append((key, _compute_checksum(key, data) + data))
        with self._open_transaction() as database:
            database.executemany("INSERT OR REPLACE INTO results VALUES (?, ?)", rows)
            oldest = "(SELECT max(rowid) FROM results) - ?"
            database.execute(f"DELETE FROM results WHERE rowid <= {oldest}", [self.max_entries])

    def _compute_key(self, text: str) -> bytes:
        return hashlib.blake2b(f"{self.namespace} {text}".encode(), digest_size=16).digest()

    @contextmanager
    def _open_transaction(self) -> Iterator[sqlite3.Connection]:
        with closing(self._connect()) as database:
            try:
                with database:
                    yield database
            except sqlite3.DatabaseError as error:
                self._discard_if_damaged(error)

    def _connect(self) -> sqlite3.Connection:
        try:
            create_private_directory(self.path.parent)
            database = sqlite3.connect(self.path, timeout=5)
            database.execute("PRAGMA synchronous = OFF")
            database.execute("CREATE TABLE IF NOT EXISTS results (key BLOB UNIQUE, value BLOB)")
        except (OSError, sqlite3.DatabaseError) as error:
            self._discard_if_damaged(error)
            return sqlite3.connect(":memory:")  # it has no table, so every use fails as a miss
        return database

    def _discard_if_damaged(self, error: Exception) -> None:
        if type(error) is sqlite3.DatabaseError:  # a busy or full database raises a subclass
            with suppress(OSError):
                self.path.unlink()


def _compute_checksum(key: bytes, data: bytes) -> bytes:
    return hashlib.blake2b(key + data, digest_size=4).digest()
