"""Lets Selenium drive Firefox with no geckodriver, which Debian does not have.

Firefox's own remote protocol, Marionette, carries WebDriver's commands as JSON over a local socket.
"""

import json
import socket
from typing import Any

COMMANDS = {
    "newSession": "WebDriver:NewSession",
    "get": "WebDriver:Navigate",
    "getCurrentUrl": "WebDriver:GetCurrentURL",
    "goBack": "WebDriver:Back",
    "refresh": "WebDriver:Refresh",
    "findElements": "WebDriver:FindElements",
    "findChildElements": "WebDriver:FindElements",
    "w3cGetActiveElement": "WebDriver:GetActiveElement",
    "w3cExecuteScript": "WebDriver:ExecuteScript",
    "clickElement": "WebDriver:ElementClick",
    "sendKeysToElement": "WebDriver:ElementSendKeys",
    "getElementText": "WebDriver:GetElementText",
    "getElementTagName": "WebDriver:GetElementTagName",
    "getElementAttribute": "WebDriver:GetElementAttribute",
    "isElementSelected": "WebDriver:IsElementSelected",
    "isElementEnabled": "WebDriver:IsElementEnabled",
    "setWindowRect": "WebDriver:SetWindowRect",
    "quit": "Marionette:Quit",
}


class Marionette:
    """A command executor for `webdriver.Remote`."""

    def __init__(self, port: int) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=120)
        self.stream = self.socket.makefile("rb")
        self.receive()  # The greeting.

    def receive(self) -> Any:
        length = b""
        while (byte := self.stream.read(1)) != b":":
            if not byte:
                raise ConnectionError("Firefox closed the connection")
            length += byte
        return json.loads(self.stream.read(int(length)))

    def execute(self, command: str, parameters: dict[str, Any]) -> dict[str, Any]:
        if command == "newSession":
            parameters = {}
        elif command == "findChildElements":
            parameters = {**parameters, "element": parameters["id"]}
        message = json.dumps([0, 1, COMMANDS[command], parameters]).encode()
        self.socket.sendall(b"%d:%s" % (len(message), message))
        _, _, error, result = self.receive()
        if error:
            return {"status": 500, "value": json.dumps({"value": error})}
        return result if isinstance(result, dict) and "value" in result else {"value": result}

    def close(self) -> None:
        self.stream.close()
        self.socket.close()
