"""The editor's side of the protocol, for the tests and the benchmark."""

import itertools
import json
import subprocess
import threading
import time
from pathlib import Path
from typing import Any, Callable, Optional, Sequence, TypeVar

Json = Any
Found = TypeVar("Found")
# Only a failing test waits this long.
PATIENCE = 120
CAPABILITIES = {"workspace": {"inlayHint": {"refreshSupport": True}, "codeLens": {"refreshSupport": True}}}


def framed(message: Json) -> bytes:
    content = json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(content), content)


def document(path: Path) -> Json:
    return {"textDocument": {"uri": path.as_uri()}}


def lines(first: int, last: int) -> Json:
    return {"range": {"start": {"line": first, "character": 0}, "end": {"line": last, "character": 0}}}


class Client:
    """Lines count from 0, as in the protocol."""

    def __init__(self, command: Sequence[Any], folder: Path) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=folder)
        self.answers: dict[Any, Json] = {}
        # Those with no id.
        self.errors: list[Json] = []
        self.shown: list[str] = []
        self.logged: list[str] = []
        self.requests: list[str] = []
        self.diagnostics: dict[str, list[Json]] = {}
        self._numbers = itertools.count(1)
        self._news = threading.Condition()
        self._has_ended = False
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self) -> None:
        output = self.process.stdout
        assert output
        try:
            while header := output.readline():
                assert header.startswith(b"Content-Length: ") and output.readline() == b"\r\n", header
                message = json.loads(output.read(int(header.split()[1])))
                with self._news:
                    self._file(message)
                    self._news.notify_all()
        finally:
            with self._news:
                self._has_ended = True
                self._news.notify_all()

    def _file(self, message: Json) -> None:
        method, params = message.get("method"), message.get("params")
        if method == "textDocument/publishDiagnostics":
            self.diagnostics[params["uri"]] = params["diagnostics"]
        elif method in ("window/showMessage", "window/logMessage"):
            (self.shown if method == "window/showMessage" else self.logged).append(params["message"])
        elif method:
            self.requests.append(method)
        elif message["id"] is None:
            self.errors.append(message["error"])
        else:
            assert message["id"] not in self.answers, message
            self.answers[message["id"]] = message

    def wait_for(self, condition: Callable[[], Found]) -> Found:
        with self._news:
            self._news.wait_for(lambda: condition() or self._has_ended, PATIENCE)
            found = condition()
            assert found, f"the server {'has ended' if self._has_ended else 'is silent'}; it said {self.shown}"
            return found

    def write(self, data: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def notify(self, method: str, params: Json = None) -> None:
        self.write(framed({"method": method, "params": params}))

    def ask(self, method: str, params: Json = None) -> Json:
        """The whole answer, which may be an error."""
        number = next(self._numbers)
        self.write(framed({"id": number, "method": method, "params": params}))
        return self.wait_for(lambda: self.answers.get(number))

    def request(self, method: str, params: Json = None) -> Json:
        return self.ask(method, params)["result"]

    def initialize(self, root: Optional[Path], settings: Json = None, capabilities: Json = CAPABILITIES) -> Json:
        result = self.request("initialize", {"processId": None, "rootUri": root and root.as_uri(),
                                             "capabilities": capabilities, "initializationOptions": settings})
        self.notify("initialized", {})
        return result

    def open(self, path: Path, text: Optional[str] = None) -> None:
        text = path.read_bytes().decode("utf-8-sig") if text is None else text
        self.notify("textDocument/didOpen",
                    {"textDocument": {"uri": path.as_uri(), "languageId": "java", "version": 0, "text": text}})

    def change(self, path: Path, text: str) -> None:
        self.notify("textDocument/didChange", {"textDocument": {"uri": path.as_uri(), "version": next(self._numbers)},
                                               "contentChanges": [{"text": text}]})

    def whole_hints(self, path: Path) -> list[Json]:
        return self.request("textDocument/inlayHint", document(path) | lines(0, 2 ** 31 - 1))

    def hints(self, path: Path) -> dict[int, str]:
        return {hint["position"]["line"]: hint["label"] for hint in self.whole_hints(path)}

    def refreshes(self) -> int:
        return self.requests.count("workspace/inlayHint/refresh")

    def hints_when(self, path: Path, are_awaited: Callable[[dict[int, str]], bool]) -> dict[int, str]:
        """As an editor does, it asks again only when it is told to."""
        while True:
            told = self.refreshes()
            if are_awaited(hints := self.hints(path)):
                return hints
            self.wait_for(lambda: self.refreshes() > told)

    def hover(self, path: Path, line: int) -> Optional[str]:
        hover = self.request("textDocument/hover", document(path) | {"position": {"line": line, "character": 0}})
        return hover and hover["contents"]["value"]

    def lenses(self, path: Path) -> dict[int, str]:
        lenses = self.request("textDocument/codeLens", document(path))
        return {lens["range"]["start"]["line"]: lens["command"]["title"] for lens in lenses}

    def close(self) -> int:
        """Closes the server's input, and gives its exit status."""
        assert self.process.stdin and self.process.stdout
        self.process.stdin.close()
        status = self.process.wait(PATIENCE)
        self._reader.join()
        self.process.stdout.close()
        return status


def poll(condition: Callable[[], Found]) -> Found:
    """For what no message announces."""
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never came to that"
        time.sleep(0.05)
    return found
