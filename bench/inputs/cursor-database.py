"""Writes a state.vscdb from the chats on standard input. Each is followed by 4 MB of the blobs that fill a real one."""
import json
import random
import sqlite3
import sys

random.seed(1)
filler = random.randbytes(38_000)
database = sqlite3.connect(sys.argv[1])
database.executescript("""
    pragma journal_mode = off;
    pragma synchronous = off;
    create table ItemTable (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB);
    create table cursorDiskKV (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB);
""")
for line in sys.stdin.buffer:
    blobs = [("agentKv:blob:" + random.randbytes(32).hex(), filler) for _ in range(100)]
    database.executemany("insert into cursorDiskKV values (?, ?)", json.loads(line) + blobs)
database.commit()
database.execute("pragma journal_mode = wal")
database.close()
