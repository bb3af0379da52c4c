"""A tool loop that asks through examples/check.py. Usage: checked_agent.py chat|responses|messages URL"""

import sys

from check import refusal
from client_agent import converse
from mail import report, run_tool
from official_clients import APIS

api = APIS[sys.argv[1]]()
results = []


def perform(id, name, arguments):
    results.append(refusal(api.history, id, sys.argv[2]) or run_tool(name, arguments))
    return results[-1]


answers = list(converse(api, perform))
report(results=results, answer=answers[-1]["text"])
