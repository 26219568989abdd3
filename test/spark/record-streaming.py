"""Records what Spark Structured Streaming gives after each row, in streaming.jsonl beside this file.

Each row is a micro-batch of its own, since Spark moves its watermark only between batches.
Run it with a Python that has pyspark. It records only the cases that the file lacks.
"""

import json
import tempfile
from datetime import datetime, timezone
from pathlib import Path

from pyspark.sql import SparkSession

SCHEMA = "k STRING, ts TIMESTAMP"


def source(delay):
    return f"FROM t WATERMARK ts DELAY OF INTERVAL {delay} SECONDS"


def bounds(window):
    return f"unix_seconds({window}.start) AS s, unix_seconds({window}.end) AS e"


# A row is written as its key and its time in seconds.
CASES = [
    (
        "tumbling windows, at and around their edges",
        f"SELECT {bounds('window')}, k, count(*) AS n {source(10)} GROUP BY window(ts, '1 minute'), k",
        "a10 b69 a59 a70 b59 a60 a- b200 a119 a180 a400",
    ),
    (
        "a row counts in its sliding windows that are open",
        f"SELECT {bounds('window')}, count(*) AS n {source(0)} GROUP BY window(ts, '2 minutes', '1 minute')",
        "a130 a185 a170 a119 a240 a180 a179 a500",
    ),
    (
        "sessions touch, grow backwards and are bridged",
        f"SELECT {bounds('session_window')}, k, count(*) AS n {source(100)} GROUP BY k, session_window(ts, '30 seconds')",
        "a100 a130 a190 b80 a160 a75 b111 b210 a- a500",
    ),
    (
        "late rows and sessions",
        f"SELECT {bounds('session_window')}, k, count(*) AS n {source(0)} GROUP BY k, session_window(ts, '30 seconds')",
        "a100 b130 a100 a101 a130 b160 b120 a300",
    ),
    (
        "a gap for each row",
        f"SELECT {bounds('session_window')}, k, count(*) AS n {source(5)} GROUP BY k, "
        "session_window(ts, CASE k WHEN 'a' THEN '1 minute' WHEN 'b' THEN '10 seconds' ELSE '0 seconds' END)",
        "a10 b12 b20 c21 a60 b70 a200",
    ),
    (
        "DISTINCT forgets, and drops what is late",
        f"SELECT DISTINCT ON (k, ts) k, unix_seconds(ts) AS s {source(10)}",
        "a10 a10 a30 a10 c19 c21 c21 d20",
    ),
    (
        "windows of windows",
        f"SELECT {bounds('window')}, sum(n) AS n FROM (SELECT window AS w, count(*) AS n {source(5)} "
        "GROUP BY window(ts, '10 seconds')) GROUP BY window(w, '1 minute')",
        "a1 a59 a64 a65 a200",
    ),
    (
        "a row that WHERE drops does not move the watermark",
        f"SELECT {bounds('window')}, count(*) AS n {source(0)} WHERE k = 'a' GROUP BY window(ts, '1 minute')",
        "a10 b100 a20 a100",
    ),
]


def record_of(word):
    time = None if word[1:] == "-" else datetime.fromtimestamp(int(word[1:]), timezone.utc).isoformat()
    return {"k": word[0], "ts": time}


def frame_of(spark, sql):
    """Spark has no DISTINCT ON, and its DISTINCT waits for the watermark. dropDuplicates is the like of both."""
    if "DISTINCT ON" not in sql:
        return spark.sql(sql)
    rows = spark.sql(f"SELECT * {sql[sql.index('FROM'):]}")
    return rows.dropDuplicates(["k", "ts"]).selectExpr("k", "unix_seconds(ts) AS s")


def steps_of(spark, sql, records, folder):
    (folder / "in").mkdir()
    spark.readStream.schema(SCHEMA).json(str(folder / "in")).createOrReplaceTempView("t")
    rows = []
    query = (
        frame_of(spark, sql)
        .writeStream.option("checkpointLocation", str(folder / "state"))
        .foreachBatch(lambda batch, _: rows.extend(row.asDict() for row in batch.collect()))
        .start()
    )
    for number, record in enumerate(records):
        (folder / "next").write_text(json.dumps(record))
        (folder / "next").rename(folder / "in" / f"{number}.json")
        query.processAllAvailable()
        yield {"record": record, "rows": list(rows)}
        rows.clear()
    query.stop()


def main():
    spark = (
        SparkSession.builder.master("local[1]")
        .config("spark.sql.shuffle.partitions", 1)
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.ui.enabled", False)
        .getOrCreate()
    )
    with open(Path(__file__).with_name("streaming.jsonl"), "a+", buffering=1) as answers:
        answers.seek(0)
        recorded = {json.loads(line)["sql"] for line in answers}
        for what, sql, words in CASES:
            if sql in recorded:
                continue
            with tempfile.TemporaryDirectory() as folder:
                steps = list(steps_of(spark, sql, map(record_of, words.split()), Path(folder)))
            print(json.dumps({"what": what, "spark": spark.version, "sql": sql, "steps": steps}), file=answers)


main()
