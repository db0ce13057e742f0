"""VS Code, as code-server serves it to Chromium, with the packed extension. scripts/check-editors runs this."""

import json
import os
import re
import secrets
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from browsers import Chromium
from client import poll
from selenium.webdriver import ActionChains, Keys
from till_project import LEAK, TillProject

SETTINGS = {"workbench.startupEditor": "none", "workbench.secondarySideBar.defaultVisibility": "hidden",
            "chat.disableAIFeatures": True, "editor.minimap.enabled": False, "git.enabled": False,
            "extensions.ignoreRecommendations": True, "telemetry.telemetryLevel": "off", "files.autoSave": "off"}


class VsCode(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        home = Path(scratch.name)
        self.project = TillProject(home / "till")
        self.project.build()
        (home / "code-server/User").mkdir(parents=True)
        (home / "code-server/User/settings.json").write_text(json.dumps(SETTINGS))
        (self.project.root / ".vscode").mkdir()
        self.configure(path=str(home / "absent"))
        password = secrets.token_hex()
        address = self.serve(home, password)

        self.browser = Chromium()
        self.addCleanup(self.browser.close)
        self.browser.driver.get(address)
        self.browser.wait_for("input[type=password]").send_keys(password, Keys.ENTER)
        self.browser.wait_for(".monaco-workbench")
        opening = json.dumps([["openFile", f"vscode-remote://{urlsplit(address).netloc}{self.project.till}"]])
        self.browser.driver.get(f"{address}?{urlencode({'folder': self.project.root, 'payload': opening})}")

    def configure(self, path=shutil.which("jescape"), hints="costs"):
        settings = {"jescape.path": path, "jescape.hints": hints}
        (self.project.root / ".vscode/settings.json").write_text(json.dumps(settings))

    def serve(self, home, password):
        # With no gallery, no telemetry and no check for updates, it calls nobody.
        environment = os.environ | {"XDG_DATA_HOME": str(home), "XDG_CONFIG_HOME": str(home), "PASSWORD": password,
                                    "EXTENSIONS_GALLERY": "{}"}
        subprocess.run(["code-server", "--install-extension", os.environ["JESCAPE_EXTENSION"]], env=environment,
                       check=True, capture_output=True)
        with (home / "log").open("w") as log:
            server = subprocess.Popen(["code-server", "--bind-addr", "127.0.0.1:0", "--disable-telemetry",
                                       "--disable-update-check", "--disable-workspace-trust", "--disable-proxy"],
                                      env=environment, stdout=log, stderr=log, start_new_session=True)
        self.addCleanup(server.wait)
        self.addCleanup(os.killpg, server.pid, signal.SIGKILL)
        return poll(lambda: re.search(r"listening on (http://\S+)", (home / "log").read_text()))[1]

    def shown(self, selector, text):
        return [each for each in (each.replace("\xa0", " ") for each in self.browser.texts(selector)) if text in each]

    def line_shown(self, code):
        """With its hint."""
        return "".join(self.shown(".view-line", code))

    def press(self, *keys):
        """At once."""
        actions = ActionChains(self.browser.driver)
        for key in keys:
            actions.key_down(key)
        for key in reversed(keys):
            actions.key_up(key)
        actions.perform()

    def type(self, *keys):
        ActionChains(self.browser.driver).send_keys(*keys).perform()

    def go_to(self, code):
        self.press(Keys.CONTROL, Keys.HOME)
        self.type(*[Keys.DOWN] * self.project.line(code), Keys.HOME)

    def photograph(self, name):
        folder = Path(os.environ["JESCAPE_SCREENSHOTS"])
        folder.mkdir(exist_ok=True)
        self.browser.driver.save_screenshot(str(folder / f"{name}.png"))

    def test_open_hint_hover_edit_rebuild_and_a_broken_promise(self):
        try:
            self.walk_through()
        finally:
            self.photograph("last")

    def walk_through(self):
        poll(lambda: self.shown(".notifications-toasts", "name it in the setting jescape.path"))
        self.browser.wait_for(".view-line")
        # The pane, since a line may be drawn anew before the click.
        self.browser.wait_for(".editor-instance").click()
        self.type(Keys.ESCAPE)
        self.configure()
        poll(lambda: "heap 16 B [static-field]" in self.line_shown("var sale"))
        self.assertRegex(self.line_shown("String.format"), r"cents\);\W*heap ~.*\[format\]$")
        poll(lambda: self.shown(".codelens-decoration", "does not allocate"))

        self.go_to("int[] shares")
        self.type(Keys.END, Keys.LEFT, Keys.LEFT, *[Keys.BACKSPACE] * len("days"), "100", Keys.ESCAPE)
        self.go_to("package till")
        self.type(Keys.ENTER)
        poll(lambda: self.line_shown("int[] shares").endswith("new int[100];"))
        self.assertIn("[static-field]", self.line_shown("var sale"))

        self.press(Keys.CONTROL, "s")
        poll(lambda: "int[100]" in self.project.till.read_text())
        self.project.edit(self.project.journal, *LEAK)
        self.project.build()
        poll(lambda: "416 B" in self.line_shown("int[] shares"))
        self.browser.wait_for(".squiggly-error")
        self.press(Keys.CONTROL, Keys.SHIFT, "m")
        poll(lambda: self.shown(".markers-panel-container", "is marked @NoEscape but reaches `Journal.last`"))
        self.assertTrue(self.shown(".markers-panel-container", "Journal.java"))

        self.press(Keys.CONTROL, "1")
        self.go_to("String.format")
        self.press(Keys.CONTROL, "k")
        self.press(Keys.CONTROL, "i")
        poll(lambda: self.shown(".monaco-hover", "join the parts with +"))
        self.type(Keys.ESCAPE)
        self.go_to("var sale")
        self.press(Keys.CONTROL, "k")
        self.press(Keys.CONTROL, "i")
        poll(lambda: self.shown(".monaco-hover", "reaches Journal.last"))
        self.photograph("hover")
        (link,) = [link for link in self.browser.all(".monaco-hover a") if link.text == "Journal.java:7"]
        link.click()
        poll(lambda: self.shown(".tab.active", "Journal.java") and self.shown(".statusbar", "Ln 7,"))

        self.browser.wait_for(".tab").click()
        self.configure(hints="all")
        poll(lambda: "GlobalEscape[static-field]: heap 16 B" in self.line_shown("var sale"))
