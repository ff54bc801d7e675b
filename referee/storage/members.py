"""The roster's rows. A name is one member in any letter case, and one who was merged leads to the other."""

import re
import unicodedata
from dataclasses import dataclass

from referee.errors import NotFound
from referee.storage.database import Database
from rules.names import plain

_PLACEHOLDER = re.compile(r"(?:player \d+)?")


@dataclass(frozen=True)
class Member:
    id: int
    name: str
    retired: bool = False
    """No longer offered when players are picked. Their games stay theirs."""


def name_key(name: str) -> str:
    """Empty for what stands where nobody gave a name."""
    key = " ".join(unicodedata.normalize("NFKC", plain(name)).casefold().split())
    return "" if _PLACEHOLDER.fullmatch(key) else key


class Members:
    def __init__(self, database: Database) -> None:
        self._database = database

    def named(self, name: str) -> Member | None:
        rows = self._database.rows("SELECT id FROM members WHERE key = ?", name_key(name))
        return self.get(rows[0][0]) if rows else None

    def id_for(self, name: str, enrol: bool = False) -> int | None:
        """A new name makes a member, who stays while they have a game, or for good if they are enrolled."""
        if not (key := name_key(name)):
            return None
        with self._database.transaction() as db:
            if not (known := self.named(name)):
                query = "INSERT INTO members (name, key, enrolled) VALUES (?, ?, ?)"
                return db.execute(query, (plain(name).strip(), key, enrol)).lastrowid
            db.execute("UPDATE members SET enrolled = 1 WHERE id = ? AND enrolled < ?", (known.id, enrol))
            return known.id

    def get(self, member: int) -> Member:
        now = "SELECT ifnull(merged_into, id) FROM members WHERE id = ?"
        query = f"SELECT id, name, retired FROM members WHERE id = ({now})"
        if not (rows := self._database.rows(query, member)):
            raise NotFound(f"There is no member number {member}.")
        return Member(rows[0][0], rows[0][1], bool(rows[0][2]))

    def all(self) -> list[Member]:
        """Those who played on the latest days come first, after any who have yet to play."""
        query = """
            SELECT members.id, name, retired FROM members
            LEFT JOIN item_players ON member = members.id LEFT JOIN items ON items.id = item AND listed
            WHERE key NOT NULL GROUP BY members.id HAVING enrolled OR count(items.id)
            ORDER BY max(date) DESC NULLS FIRST, key
        """
        return [Member(member, name, bool(retired)) for member, name, retired in self._database.rows(query)]

    def rename(self, member: int, name: str) -> None:
        self._database.rows("UPDATE members SET name = ?, key = ? WHERE id = ?", name, name_key(name), member)

    def retire(self, member: int, retired: bool) -> None:
        self._database.rows("UPDATE members SET retired = ? WHERE id = ?", retired, member)

    def merge(self, member: int, into: int) -> None:
        with self._database.transaction() as db:
            query = "UPDATE members SET merged_into = ?2, name = '', key = NULL WHERE ?1 IN (id, merged_into)"
            db.execute(query, (member, into))
            db.execute("UPDATE members SET enrolled = 1 WHERE id = ?", (into,))
            db.execute("UPDATE item_players SET member = ? WHERE member = ?", (into, member))

    def forget_unused(self) -> None:
        """A name goes with the last of its games."""
        unused = "key NOT NULL AND NOT enrolled AND NOT EXISTS (SELECT 1 FROM item_players WHERE member = members.id)"
        self._database.rows(f"DELETE FROM members WHERE {unused}")
