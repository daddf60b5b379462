"""The editor's side of the Language Server Protocol."""

import json
import signal
import subprocess

URI = "file:///some%20folder/kernel.pto"


def position_of(text, needle, offset=0):
    """Of the first `needle`, in the protocol's UTF-16 columns."""
    *lines, last = text[: text.index(needle) + offset].split("\n")
    return {"line": len(lines), "character": len(last.encode("utf-16-le")) // 2}


def range_of(text, needle, length=None):
    return {"start": position_of(text, needle), "end": position_of(text, needle, length or len(needle))}


def framed(message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


class Editor:
    def __init__(self, *flags):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        self.server = subprocess.Popen(["pipewright", "lsp", *flags], **pipes)
        self.text = ""
        self.capabilities = self.request("initialize", {"capabilities": {}})["capabilities"]
        self.notify("initialized", {})

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        with self.server:
            if not any(failure):
                self.request("shutdown", None)
                self.notify("exit", None)
                assert (outcome := (self.server.stderr.read(), self.server.wait())) == (b"", 0), outcome

    def send(self, *messages):
        self.server.stdin.write(b"".join(map(framed, messages)))
        self.server.stdin.flush()

    def receive(self):
        # Ends a test whose answer never comes.
        signal.alarm(120)
        header = self.server.stdout.readline()
        assert header.startswith(b"Content-Length: "), f"the server sent {header}; its status is {self.server.poll()}"
        self.server.stdout.readline()
        return json.loads(self.server.stdout.read(int(header.split()[1])))

    def notify(self, method, params):
        self.send({"method": method, "params": params})

    def request(self, method, params):
        self.send({"id": 1, "method": method, "params": params})
        return self.receive()["result"]

    def open(self, text, uri=URI):
        """Returns the diagnostics."""
        self.text = text
        document = {"uri": uri, "languageId": "pto", "version": 1, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": document})
        return self.receive()["params"]["diagnostics"]

    def ask(self, feature, needle, offset=0, **more):
        position = position_of(self.text, needle, offset)
        return self.request(f"textDocument/{feature}", {"textDocument": {"uri": URI}, "position": position, **more})
