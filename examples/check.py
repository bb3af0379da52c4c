import json, urllib.request

def check(messages, url="http://127.0.0.1:4319/v1/check", headers={}):
    """Gives a function of a call's id: None if that call may run, or else what to tell the model."""
    try:
        request = urllib.request.Request(url, json.dumps({"messages": messages}).encode(), headers)
        decisions = json.load(urllib.request.urlopen(request, timeout=10))["decisions"]
    except Exception as error:  # unreachable, refused or unreadable: no call runs
        return lambda _, cause=type(error).__name__: f"The call did not run: it couldn't be checked ({cause})."
    refusals = {d["callId"]: d.get("messageForModel") for d in sorted(decisions, key=lambda d: not d["runs"])}
    return lambda call_id: refusals.get(call_id, "The call did not run: it wasn't checked.")
