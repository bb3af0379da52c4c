"""Judges runs with Invariant Guardrails, locally. Reads JSON on standard input, and prints verdicts and time."""

import json
import sys
import time

from invariant.analyzer import LocalPolicy

job = json.load(sys.stdin)
policy = LocalPolicy.from_string(
    f"""
raise "a sink follows a source" if:
    (source: ToolOutput) -> (sink: ToolCall)
    source.tool_call_id.split("#")[0] in {json.dumps(job["sources"])}
    sink.function.name in {json.dumps(job["sinks"])}
"""
)
policy.analyze(job["runs"][0])
started = time.process_time()
stopped = [len(policy.analyze(messages).errors) > 0 for messages in job["runs"]]
json.dump({"seconds": time.process_time() - started, "stopped": stopped}, sys.stdout)
