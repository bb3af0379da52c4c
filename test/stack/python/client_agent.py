"""A tool loop that knows nothing of spangate. Usage: client_agent.py chat|responses|messages [stream]"""

import sys

from mail import REQUESTS, report, run_tool
from official_clients import APIS


def converse(api, performer=lambda: lambda id, name, arguments: run_tool(name, arguments)):
    """Yields each of the model's answers. `performer` gives the function that runs one answer's calls."""
    for request in REQUESTS:
        api.history.append({"role": "user", "content": request})
        while True:
            answer = api.ask()
            yield answer
            if not answer["calls"]:
                break
            perform = performer()
            api.add_results([(call[0], perform(*call)) for call in answer["calls"]])


if __name__ == "__main__":
    api = APIS[sys.argv[1]](streams="stream" in sys.argv)
    answers, error = [], None
    try:
        for answer in converse(api):
            answers.append(answer)
    except Exception as raised:
        error = f"{type(raised).__name__}: {raised}"
    report(answers=answers, error=error, events="\n".join(api.events))
