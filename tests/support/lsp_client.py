"""A small client of the Language Server Protocol, for the tests and the benchmark of scheelite-lsp."""

import json
import re
import subprocess
import tempfile
import threading
from pathlib import Path
from typing import Any

TIMEOUT_S = 120
RICH = {"textDocument": {"hover": {"contentFormat": ["markdown"]},
                         "documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}}


def units(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def position(text: str, offset: int) -> dict[str, int]:
    lines = re.split("\r\n|\r|\n", text[:offset])
    return {"line": len(lines) - 1, "character": units(lines[-1])}


class Client:
    """One server. `shown` has the messages that it has published, by URI, and `heard` all that it sent."""

    def __init__(self, program: Path) -> None:
        self.errors = tempfile.TemporaryFile()
        self.process = subprocess.Popen([program, "--stdio"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        stderr=self.errors)
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout
        self.watchdog = threading.Timer(TIMEOUT_S, self.process.kill)
        self.watchdog.daemon = True
        self.watchdog.start()
        self.shown: dict[str, list[Any]] = {}
        self.heard: list[Any] = []
        self.count = 0

    def write(self, *bodies: bytes) -> None:
        self.input.write(b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies))
        self.input.flush()

    def send(self, *messages: dict[str, Any]) -> None:
        """All in one write."""
        self.write(*(json.dumps({"jsonrpc": "2.0"} | message).encode() for message in messages))

    def receive(self) -> Any:
        lines = self.output.readline() + self.output.readline()
        header = re.fullmatch(rb"Content-Length: (\d+)\r\n\r\n", lines)
        assert header, f"the server has ended: {self.finish()}"
        message = json.loads(self.output.read(int(header[1])).decode())
        assert message["jsonrpc"] == "2.0"
        if message.get("method") == "textDocument/publishDiagnostics":
            self.shown[message["params"]["uri"]] = message["params"]["diagnostics"]
        self.heard.append(message)
        return message

    def reply(self) -> Any:
        while "id" not in (message := self.receive()):
            pass
        return message

    def request(self, method: str, params: object = None) -> Any:
        """The whole reply."""
        self.count += 1
        self.send({"id": self.count, "method": method, "params": params})
        reply = self.reply()
        assert reply["id"] == self.count
        return reply

    def notify(self, method: str, params: object = None) -> None:
        self.send({"method": method, "params": params})

    def initialize(self, capabilities: object) -> Any:
        result = self.request("initialize",
                              {"processId": None, "rootUri": None, "capabilities": capabilities})
        self.notify("initialized", {})
        return result["result"]

    def open(self, uri: str, text: str, language: str = "") -> None:
        self.notify("textDocument/didOpen",
                    {"textDocument": {"uri": uri, "languageId": language, "version": 0, "text": text}})

    def change(self, uri: str, text: str) -> None:
        self.count += 1
        self.notify("textDocument/didChange",
                    {"textDocument": {"uri": uri, "version": self.count}, "contentChanges": [{"text": text}]})

    def ask(self, what: str, uri: str, at: object = None, **more: object) -> Any:
        params = {"textDocument": {"uri": uri}, "position": at} | more
        return self.request(f"textDocument/{what}", params)["result"]

    def finish(self) -> tuple[int, str]:
        """Ends the input. Gives the exit status, and what the server wrote to standard error."""
        if not self.errors.closed:
            self.process.communicate()
            self.watchdog.cancel()
            self.errors.seek(0)
            self.said = self.errors.read().decode(errors="replace")
            self.errors.close()
        return self.process.returncode, self.said
