"""What outlives a restart: the SQLite file, its photos and its backups. Knows no game."""
