import json
import sys
from pathlib import Path

trace, report = (json.loads(Path(path).read_text()) for path in sys.argv[1:])
events = trace["traceEvents"]
(launch,) = (event for event in events if event.get("cat") == "launch")
assert report["verdict"] == "clean"
assert report["launches"] == [{"kernel": "add", "stream": 1, "blocks": 8, "cycles": launch["dur"]}]

threads = {event["tid"]: event["args"]["name"] for event in events if event["name"] == "thread_name"}
assert (launch["name"], threads[launch["tid"]]) == ("add", "stream 1")
work = [event for event in events if event.get("cat") == "work"]
assert sorted(threads[event["tid"]] for event in work) == ["MTE2"] * 16 + ["MTE3"] * 8 + ["V"] * 8
assert all(event["ts"] + event["dur"] <= launch["dur"] for event in work)
