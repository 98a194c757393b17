"""A small Language Server Protocol client, for the benchmark and the tests of `clvet lsp`."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

Json = Any
CAPABILITIES = {
    "textDocument": {"publishDiagnostics": {"relatedInformation": True},
                     "hover": {"contentFormat": ["markdown"]},
                     "codeAction": {"codeActionLiteralSupport": {}}},
}


class Client:
    def __init__(self, clvet: str, debounce: int = 0, arguments: tuple[str, ...] = (),
                 **capabilities: Json) -> None:
        self.server = subprocess.Popen([clvet, "lsp", *arguments], stdin=subprocess.PIPE,
                                       stdout=subprocess.PIPE)
        self.count = 0
        self.published: dict[str, Json] = {}
        reply = self.request("initialize", capabilities={**CAPABILITIES, **capabilities},
                             initializationOptions={"debounce": debounce})
        self.offers = reply["result"]["capabilities"]
        self.notify("initialized")

    def write(self, data: bytes) -> None:
        assert self.server.stdin
        self.server.stdin.write(data)
        self.server.stdin.flush()

    def send(self, **message: Json) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def notify(self, method: str, **params: Json) -> None:
        self.send(method=method, params=params)

    def until(self, is_wanted: Callable[[Json], object]) -> Json:
        """Read messages, and note their diagnostics, up to the wanted one."""
        assert self.server.stdout
        while True:
            length = int(self.server.stdout.readline().split(b":")[1])
            self.server.stdout.readline()
            message = json.loads(self.server.stdout.read(length))
            if message.get("method") == "textDocument/publishDiagnostics":
                self.published[message["params"]["uri"]] = message["params"]
            if is_wanted(message):
                return message

    def request(self, method: str, **params: Json) -> Json:
        self.count += 1
        self.send(id=self.count, method=method, params=params)
        return self.until(lambda message: message.get("id") == self.count)

    def open(self, path: Path, text: str) -> None:
        self.notify("textDocument/didOpen",
                    textDocument={"uri": path.as_uri(), "version": 0, "text": text})

    def change(self, path: Path, text: str) -> None:
        self.count += 1
        self.notify("textDocument/didChange", contentChanges=[{"text": text}],
                    textDocument={"uri": path.as_uri(), "version": self.count})

    def close(self, path: Path) -> None:
        self.notify("textDocument/didClose", textDocument={"uri": path.as_uri()})

    def diagnostics(self, path: Path) -> Json:
        """Wait for the next that are published for a file."""
        message = self.until(lambda m: m.get("params", {}).get("uri") == path.as_uri())
        return message["params"]["diagnostics"]

    def stop(self) -> int:
        self.request("shutdown")
        self.notify("exit")
        self.server.communicate()
        return self.server.returncode
