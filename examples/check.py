import json, urllib.request

def refusal(messages, call_id, url="http://127.0.0.1:4319/v1/check"):
    """None if the call may run. Otherwise, what to give the model as its result."""
    try:
        request = urllib.request.Request(url, json.dumps({"messages": messages}).encode())
        with urllib.request.urlopen(request, timeout=10) as reply:
            decisions = [d for d in json.load(reply)["decisions"] if d["callId"] == call_id]
        strictest = min(decisions, key=lambda d: d["runs"])  # some servers give two calls one id
        return None if strictest["runs"] else strictest["messageForModel"]
    except Exception as error:  # unreachable, refused or unreadable: the gate stays shut
        return f"The call did not run, because it couldn't be checked ({type(error).__name__})."
