"""A real SQLite writer for the tests: writer.py DATABASE JOURNAL_MODE

Runs each line of standard input as SQL and answers "done". The line "churn" instead rewrites one Cursor
chat over and over, with checkpoints of every kind, until the input is closed.
"""
import json
import select
import sqlite3
import sys
import time

db = sqlite3.connect(sys.argv[1], isolation_level=None)
db.execute(f"pragma journal_mode = {sys.argv[2]}")
db.execute("pragma synchronous = off")
db.execute("pragma wal_autocheckpoint = 0")


def churn():
    generation = 0
    while not select.select([sys.stdin], [], [], 0)[0]:
        generation += 1
        count = 40 + generation % 30
        db.execute("begin")
        db.execute("delete from cursorDiskKV")
        for n in range(count):
            bubble = {"type": 2 if n else 1, "text": f"{generation} {count} " + "x" * (3000 + generation % 900)}
            db.execute("insert into cursorDiskKV values (?, ?)", (f"bubbleId:chat:{n}", json.dumps(bubble)))
        chat = {"name": str(generation), "fullConversationHeadersOnly": [{"bubbleId": str(n)} for n in range(count)]}
        db.execute("insert into cursorDiskKV values ('composerData:chat', ?)", (json.dumps(chat),))
        db.execute("commit")
        if generation == 1:
            print("done", flush=True)
        if generation % 2 == 0:
            db.execute(f"pragma wal_checkpoint({['passive', 'restart', 'truncate'][generation % 3]})")
        # Bursts, then a gap that a reader can use.
        time.sleep(0.06 if generation % 5 == 0 else 0.002)


for line in iter(sys.stdin.readline, ""):
    if line.strip() == "churn":
        churn()
        break
    db.executescript(line) if not db.in_transaction else db.execute(line)
    print("done", flush=True)
