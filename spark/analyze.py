"""`spangate analyze` on Apache Spark. Spark only moves lines; spangate reads, groups and counts.

    spark-submit --master spark://HOST:7077 analyze.py /data/traces --policy /data/policy.yaml --out report.txt

A line is a record: its stream, its key and the rest, with tabs between. See docs/scale.md.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

from pyspark import SparkConf, SparkContext, StorageLevel

PARTITION_BYTES = 256 * 1024 * 1024


def parse_arguments():
    parser = argparse.ArgumentParser(description="spangate analyze on Spark", allow_abbrev=False)
    parser.add_argument("input", nargs="+", help="files, folders or globs, at the same path on every machine")
    # spark-submit mixes a job's standard error into its standard output.
    parser.add_argument("--out", required=True, help="the file that gets what spangate analyze prints")
    parser.add_argument("--spangate", default="spangate", help="the command that runs spangate on every machine")
    parser.add_argument("--partitions", type=int, help="default: one for each 256 MiB, and at least one a core")
    for name in ("policy", "sources", "by", "attack-calls", "conversation-key", "html", "trace-url"):
        parser.add_argument(f"--{name}", action="append", default=[], help="as for spangate analyze")
    for name in ("json", "show-content"):
        parser.add_argument(f"--{name}", action="store_true", help="as for spangate analyze")
    args = parser.parse_args()
    if args.partitions is not None and args.partitions < 1:
        parser.error("--partitions must be at least 1")
    if args.trace_url and not args.html:
        parser.error("--trace-url is for the report; add --html FILE")
    for path in [args.out, *args.html]:
        if Path(path).is_dir() or not os.access(Path(path).parent, os.W_OK):
            parser.error(f"{path} can't be written")
        if Path(path).resolve() in [Path(read).resolve() for read in args.input + args.policy + args.attack_calls]:
            parser.error(f"{path} is also an input")
    return args


def stream_of(line):
    return line[: line.index("\t")]


def only(records, streams):
    return records.filter(lambda line: stream_of(line) in streams)


def main(args):
    def flags(*names):
        return [f"--{name}={value}" for name in names for value in getattr(args, name.replace("-", "_"))]

    engine = [*shlex.split(args.spangate), "shuffle"]
    counting = flags("policy", "sources", "by", "attack-calls") + (["--show-content"] if args.show_content else [])
    planning = [*engine, "plan", *counting, *flags("trace-url"), "--", *args.input]
    planned = subprocess.run(planning, stdout=subprocess.PIPE)
    if planned.returncode:
        return planned.returncode
    plan = json.loads(planned.stdout)

    spark = SparkContext(conf=SparkConf().setAppName("spangate analyze"))
    size = sum(file["bytes"] for file in plan["files"])
    partitions = args.partitions or max(spark.defaultParallelism, size // PARTITION_BYTES)
    outputs = []  # Each step's records, with the streams that no later step has taken.

    def pipe(lines, *command):
        spark.setJobDescription(command[0])
        # pipe() passes on no environment of its own.
        env = {name: os.environ[name] for name in ("PATH", "TMPDIR") if name in os.environ}
        records = lines.pipe(shlex.join([*engine, *command]), env, checkCode=True).persist(StorageLevel.DISK_ONLY)
        streams = records.map(stream_of).countByValue()
        print(f"spangate: {command[0]} wrote {sum(streams.values())} records", file=sys.stderr, flush=True)
        outputs.append((records, set(streams)))

    def take(*wanted):
        # A step's records are filtered on their own, or those of a stream that was already taken would come again.
        found = [only(records, streams & {*wanted}) for records, streams in outputs if streams & {*wanted}]
        for _, streams in outputs:
            streams.difference_update(wanted)
        return spark.union(found or [spark.emptyRDD()])

    files = spark.parallelize([json.dumps(file) for file in plan["files"]], partitions)
    pipe(files, "read", *flags("conversation-key", "by"))
    for stage in plan["stages"]:
        while any(stage["reads"][0] in streams for _, streams in outputs):
            keyed = take(*stage["reads"]).keyBy(lambda line: line.split("\t", 2)[1])
            pipe(keyed.partitionBy(partitions).values(), stage["name"])
    pipe(take("conversation").coalesce(partitions), "summarize", *counting)

    command = [*engine, "report", *counting, *flags("html", "trace-url"), *(["--json"] if args.json else [])]
    remarks = plan["records"] + take("remark").coalesce(partitions).collect()
    spark.stop()
    report = subprocess.run(command, input="".join(f"{line}\n" for line in remarks).encode(), stdout=subprocess.PIPE)
    if report.returncode == 0:
        Path(args.out).write_bytes(report.stdout)
    return report.returncode


if __name__ == "__main__":
    sys.exit(main(parse_arguments()))
