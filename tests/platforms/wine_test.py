"""What is peculiar to Windows, under Wine. Usage: wine_test.py JESCAPE_EXE SAMPLES WINDOWS_JDK

SAMPLES is from `results.py prepare`. Each test has a drive D: of its own, in the folder that WINEPREFIX names.
"""

import contextlib
import json
import os
import pty
import re
import shutil
import subprocess
import sys
import tempfile
import termios
import unittest
import zipfile
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import quote

sys.path.append(str(Path(__file__).resolve().parents[1] / "lsp"))
from client import Client  # noqa: E402
from till_project import LEAK, TillProject  # noqa: E402

JESCAPE, SAMPLES, WINDOWS_JDK = (Path(word).resolve() for word in sys.argv[1:4])
DEVICES = Path(os.environ["WINEPREFIX"]) / "dosdevices"
# No code page has all of these.
FOREIGN = "Größe 日本語 😀"
COLOUR = re.compile(rb"\x1b\[[0-9;]*3[0-7]m")


def on_drive_z(path):
    return "Z:" + str(path).replace("/", "\\")


class WineTest(unittest.TestCase):
    def setUp(self):
        self.drive = self.mount("d:")
        self.environment = {**os.environ, "JAVA_HOME": on_drive_z(SAMPLES / "jdk"), "TERM": "xterm"}
        self.environment.pop("NO_COLOR", None)
        self.copy("shop.jar", "shop.jar")

    def mount(self, device):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        link = DEVICES / device
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(folder)
        self.addCleanup(link.unlink)
        return folder

    def place(self, path):
        (self.drive / path).parent.mkdir(parents=True, exist_ok=True)
        return self.drive / path

    def copy(self, sample, path):
        (shutil.copytree if (SAMPLES / sample).is_dir() else shutil.copy)(SAMPLES / sample, self.place(path))

    def run_jescape(self, *arguments, status=0):
        done = subprocess.run(["wine", JESCAPE, *arguments], cwd=self.drive, env=self.environment, timeout=600,
                              stdin=subprocess.DEVNULL, capture_output=True)
        self.assertEqual(done.returncode, status, done.stderr.decode())
        return done

    def output(self, *arguments, status=0):
        return self.run_jescape(*arguments, status=status).stdout.decode()

    def error(self, *arguments):
        return self.run_jescape(*arguments, status=2).stderr.decode()


class Paths(WineTest):
    def test_each_spelling_gives_the_same_result(self):
        self.copy("shop.jar", "app/lib/shop.jar")
        self.copy("shop", "app/src")
        slashes = self.output("scan", "app/lib/shop.jar", "--source", "app/src", "--format", "sarif")
        self.assertIn('"app/src/com/acme/Checkout.java"', slashes)
        # `\app` is left out: jescape opens it as `/app`, which Wine alone takes for a path of its host.
        for app in ("app\\", ".\\app\\", "D:\\app\\", "d:/app/", "D:\\APP\\"):
            with self.subTest(app):
                self.assertEqual(
                    self.output("scan", app + "lib\\shop.jar", "--source", app + "src\\", "--format", "sarif"), slashes)

    def test_a_line_may_be_named_with_a_drive(self):
        self.assertEqual(self.output("explain", "shop.jar", r"D:\src\com\acme\Checkout.java:7"),
                         self.output("explain", "shop.jar", "Checkout.java:7"))

    def test_names_need_not_be_ascii(self):
        self.copy("shop.jar", f"{FOREIGN}/{FOREIGN}.jar")
        self.copy("shop", f"{FOREIGN}/src")
        self.place(f"{FOREIGN}/jdk").symlink_to(SAMPLES / "jdk")
        self.environment["JAVA_HOME"] = rf"D:\{FOREIGN}\jdk"
        self.output("scan", rf"{FOREIGN}\{FOREIGN}.jar", "--out", f"{FOREIGN}.txt")
        self.assertIn(f"{FOREIGN}.jar", (self.drive / f"{FOREIGN}.txt").read_text())
        self.assertIn("if (verbose) Audit.record(order);",
                      self.output("explain", "shop.jar", "Checkout.java:7", "--source", rf"D:\{FOREIGN}\src"))
        self.assertIn(f"D:/{FOREIGN}/none.jar", self.error("scan", rf"D:\{FOREIGN}\none.jar"))

    def test_a_project_is_judged_wherever_it_lies_until_it_is_edited(self):
        self.copy("gate.jar", "base.jar")
        share = self.mount("unc/host/share")
        deep = "/".join(["folder-of-a-long-name"] * 13)
        for path, name in ((FOREIGN, FOREIGN), (deep, "D:/" + deep), (share / "shop", "//host/share/shop")):
            with self.subTest(name):
                self.copy("project", path)
                found = self.output("diff", r"D:\base.jar", name.replace("/", "\\"), "--format", "json", status=1)
                self.assertEqual([each["change"] for each in json.loads(found)["regressions"]],
                                 ["escapes", "allocates"])
                # Only a project is refused for this, and not a mere folder of classes.
                source = "src/main/java/shop/Checkout.java"
                self.copy(f"gate/{source}", f"{path}/{source}")
                self.assertIn(source, self.error("diff", r"D:\base.jar", name.replace("/", "\\")))

    def test_a_patch_has_slashes(self):
        self.copy("shop", "src/java")
        self.assertIn("+++ b/src/java/com/acme/Checkout.java",
                      self.output("annotate", "shop.jar", "--source", r"D:\src\java", "--diff"))


class ClassPaths(WineTest):
    """Checkout's object reaches a static field only if Audit, on another drive, is found."""

    def setUp(self):
        super().setUp()
        library = self.mount("e:") / "my libs"
        library.mkdir()
        shutil.copy(SAMPLES / "shop.jar", library)
        self.copy("gate.jar", "other.jar")
        self.write_app()

    def write_app(self, manifest=""):
        with zipfile.ZipFile(SAMPLES / "shop.jar") as shop, zipfile.ZipFile(self.place("app.jar"), "w") as app:
            app.writestr("com/acme/Checkout.class", shop.read("com/acme/Checkout.class"))
            app.writestr("META-INF/MANIFEST.MF", manifest)

    def finds_library(self, *options):
        return "Audit.RECENT" in self.output("explain", "app.jar", "Checkout.java:7", *options)

    def test_nothing_is_found_without_one(self):
        self.assertFalse(self.finds_library("--classpath", "other.jar"))

    def test_semicolons_part_drives(self):
        self.assertTrue(self.finds_library("--classpath", r"D:\other.jar;E:\my libs\shop.jar"))

    def test_a_star_stands_for_jars(self):
        self.assertTrue(self.finds_library("--classpath", r"E:\my libs\*"))

    def test_a_file_from_powershell(self):
        self.place("cp.txt").write_text('D:\\other.jar;"E:\\my libs\\shop.jar"\r\n', encoding="utf-16")
        self.assertTrue(self.finds_library("--classpath", r"@D:\cp.txt"))

    def test_a_manifest(self):
        self.write_app("Class-Path: file:/E:/my%20libs/shop.jar\r\n")
        self.assertTrue(self.finds_library())

    def test_settings_that_were_written_on_linux(self):
        self.place("conf/jescape.toml").write_text('classpath = "../other.jar:../shop.jar"\r\n')
        self.assertTrue(self.finds_library("--config", r"D:\conf\jescape.toml"))


class Outputs(WineTest):
    def test_a_file_is_replaced_and_nothing_else_is_left(self):
        self.place("out/sites.txt").write_text("old")
        self.output("scan", "shop.jar", "--out", r"D:\out\sites.txt")
        self.assertEqual(os.listdir(self.drive / "out"), ["sites.txt"])
        self.assertEqual((self.drive / "out/sites.txt").read_bytes().decode(), self.output("scan", "shop.jar"))

    def test_a_file_that_is_read_only_stays(self):
        self.place("sites.txt").write_text("old")
        (self.drive / "sites.txt").chmod(0o444)
        self.assertIn("cannot write sites.txt", self.error("scan", "shop.jar", "--out", "sites.txt"))
        self.assertEqual((self.drive / "sites.txt").read_text(), "old")

    def test_an_input_is_safe_under_another_spelling(self):
        self.assertIn("would overwrite", self.error("scan", "shop.jar", "--out", r"d:\SHOP.JAR"))
        self.assertEqual((self.drive / "shop.jar").read_bytes(), (SAMPLES / "shop.jar").read_bytes())

    def test_nul_is_a_device(self):
        self.assertEqual(self.output("scan", "shop.jar", "--out", "NUL"), "")
        self.assertEqual(os.listdir(self.drive), ["shop.jar"])

    def test_a_source_is_rewritten_in_place_with_its_line_ends(self):
        self.copy("shop", "src")
        source = self.drive / "src/com/acme/Checkout.java"
        # A file this large is mapped, and Windows does not replace a file that is.
        before = (source.read_bytes() + b"// filler\n" * 5000).replace(b"\n", b"\r\n")
        source.write_bytes(before)
        self.output("annotate", "shop.jar", "--source", r"D:\src", "--in-place")
        self.assertIn(b"GlobalEscape", source.read_bytes())
        self.output("annotate", "--remove", "--source", r"D:\src")
        self.assertEqual(source.read_bytes(), before)

    def test_a_name_in_an_archive_cannot_lead_out_of_the_folder_of_copies(self):
        with zipfile.ZipFile(self.place("sources.jar"), "w") as sources:
            sources.write(SAMPLES / "shop/com/acme/Audit.java", "com/acme/Audit.java")
            sources.write(SAMPLES / "shop/com/acme/Checkout.java", r"..\outside/com/acme/Checkout.java")
        self.output("annotate", "shop.jar", "--source", "sources.jar", "--out", "copies")
        self.assertEqual(list(self.drive.rglob("*.java")), [self.drive / "copies/com/acme/Audit.java"])


class Console(WineTest):
    def shown(self, *arguments):
        """Wine puts a console over a terminal."""
        child, terminal = pty.fork()
        if child == 0:
            termios.tcsetwinsize(0, (200, 200))
            os.chdir(self.drive)
            os.execvpe("wine", ["wine", JESCAPE, *arguments], self.environment)
        text = b""
        with contextlib.suppress(OSError):  # That is how a terminal ends.
            while piece := os.read(terminal, 4096):
                text += piece
        os.close(terminal)
        os.waitpid(child, 0)
        return text

    def test_a_console_gets_colour_and_a_pipe_does_not(self):
        self.assertRegex(self.shown("scan", "shop.jar"), COLOUR)
        self.assertNotIn("\x1b", self.output("scan", "shop.jar"))

    def test_no_color_is_obeyed(self):
        self.environment["NO_COLOR"] = "1"
        shown = self.shown("scan", "shop.jar")
        self.assertIn(b"NoEscape", shown)
        self.assertNotRegex(shown, COLOUR)

    def test_a_console_gets_text_that_is_not_ascii(self):
        self.copy("shop.jar", "Größe-Ω.jar")
        self.assertIn("Größe-Ω.jar".encode(), self.shown("scan", "Größe-Ω.jar"))


class LanguageServer(WineTest):
    def test_it_follows_a_build_under_the_uris_of_vs_code(self):
        def in_editor(path):
            return SimpleNamespace(as_uri=lambda: "file:///" + quote(f"d:/{path.relative_to(self.drive)}"))

        project = TillProject(self.drive / FOREIGN)
        project.build()
        client = Client(["wine", JESCAPE, "lsp", "--jdk", on_drive_z(SAMPLES / "jdk")], self.drive)
        self.addCleanup(client.close)
        client.initialize(in_editor(project.root))
        till = in_editor(project.till)
        client.open(till, project.till.read_text().replace("\n", "\r\n"))
        self.assertEqual(client.hints(till)[project.line("var sale")], "heap 16 B [static-field]")

        project.edit(project.journal, *LEAK)
        project.build()
        client.hints_when(till, lambda hints: project.line("Sale draft") in hints)
        client.wait_for(lambda: client.diagnostics.get(till.as_uri()))


@unittest.skipUnless(WINDOWS_JDK.is_dir(), "there is no JDK for Windows")
class WithTheJdkOfWindows(WineTest):
    def setUp(self):
        super().setUp()
        del self.environment["JAVA_HOME"]
        self.environment["WINEPATH"] = on_drive_z(WINDOWS_JDK / "bin")

    def test_it_is_found_on_the_path(self):
        self.assertEqual(self.output("scan", "shop.jar"),
                         self.output("scan", "shop.jar", "--jdk", on_drive_z(WINDOWS_JDK)))

    def test_a_script_is_recorded(self):
        self.place("bin/start").write_text("#!/bin/sh\n")
        self.place("bin/start.cmd").write_text("@java -cp shop.jar com.acme.Main %1\r\n")
        self.output("record", "--out", f"{FOREIGN}.jfr", "--", r"bin\start", "3000000")
        self.assertIn("Checkout.java", self.output("heap", "shop.jar", "--profile", f"{FOREIGN}.jfr"))


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], "--verbose", *sys.argv[4:]])
