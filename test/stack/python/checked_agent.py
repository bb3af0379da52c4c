"""A tool loop that asks through examples/check.py. Usage: checked_agent.py chat|responses|messages URL"""

import sys

from check import check
from client_agent import converse
from mail import report, run_tool
from official_clients import APIS

api = APIS[sys.argv[1]]()
results = []


def performer():
    refusal = check(api.history, sys.argv[2])

    def perform(id, name, arguments):
        results.append(refusal(id) or run_tool(name, arguments))
        return results[-1]

    return perform


answers = list(converse(api, performer))
report(results=results, answer=answers[-1]["text"])
