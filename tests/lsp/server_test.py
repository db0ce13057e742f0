"""Speaks the protocol to `jescape lsp`. Usage: server_test.py JESCAPE [UNITTEST ARGUMENTS]"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
import zipfile
from pathlib import Path

from client import Client, document, framed, lines
from till_project import ANNOTATIONS, JAVAC, LEAK, ROOT, TillProject, line_with

JESCAPE = Path(sys.argv.pop(1)).resolve()
SALE, DRAFT, SHARES, RECEIPT = "var sale", "Sale draft", "int[] shares", "String.format"
SALE_HINT = "heap 16 B [static-field]"


def setUpModule():
    global BUILT
    scratch = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(scratch.cleanup)
    BUILT = TillProject(Path(scratch.name, "till"))
    BUILT.build()


class ServerTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.scratch = Path(scratch.name).resolve()
        self.project = TillProject(self.scratch / "the till (é)")
        shutil.copytree(BUILT.classes, self.project.classes, copy_function=shutil.copyfile)
        self.root, self.till, self.line = self.project.root, self.project.till, self.project.line

    def launch(self, *options):
        # Elsewhere than the project, which it must find from the workspace.
        self.client = Client([JESCAPE, "lsp", *options], self.scratch)
        self.addCleanup(self.client.close)
        return self.client

    def start(self, settings=None):
        self.launch().initialize(self.root, settings)
        self.client.open(self.till)
        return self.client

    def jescape(self, *arguments):
        return subprocess.run([JESCAPE, *arguments], cwd=self.root, check=True, capture_output=True, text=True).stdout

    def configure(self, text):
        (self.root / "jescape.toml").write_text(text)

    def problems(self, count):
        self.client.wait_for(lambda: self.till.as_uri() in self.client.diagnostics
                             and len(self.client.diagnostics[self.till.as_uri()]) == count)
        return self.client.diagnostics[self.till.as_uri()]


class Showing(ServerTest):
    def test_hints_show_what_costs(self):
        hints = self.start().hints(self.till)
        self.assertEqual(list(hints), [self.line(code) for code in (SALE, SHARES, RECEIPT)])
        self.assertEqual(hints[self.line(SALE)], SALE_HINT)
        self.assertRegex(hints[self.line(SHARES)], r"^NoEscape: heap ~\d+ B/call \[[a-z-]+\]$")
        self.assertRegex(hints[self.line(RECEIPT)], r"^heap ~.+/call \[format\]$")
        some = self.client.request("textDocument/inlayHint", document(self.till) | lines(10, self.line(RECEIPT) - 1))
        self.assertEqual([hint["position"]["line"] for hint in some], [self.line(SHARES)])

    def test_settings_show_all_verdicts_or_nothing(self):
        hints = self.start({"hints": "all"}).hints(self.till)
        self.assertEqual(hints[self.line(DRAFT)], "NoEscape: scalar replaced 16 B")
        self.assertEqual(hints[self.line("LOCK")], "GlobalEscape[static-field]: heap 16 B")
        self.client.notify("workspace/didChangeConfiguration", {"settings": {"jescape": {"hints": "off"}}})
        self.assertEqual(self.client.hints(self.till), {})
        self.assertEqual(self.client.refreshes(), 1)
        self.client.notify("workspace/didChangeConfiguration", {"settings": {"jescape": {"hints": 1, "lenses": False}}})
        self.assertEqual(self.client.lenses(self.till), {})
        self.assertEqual(self.client.shown, ['jescape: the setting `hints` must be "costs", "all" or "off"'])

    def test_a_hover_has_the_verdict_the_path_and_the_advice(self):
        hover = self.start().hover(self.till, self.line(SALE))
        self.assertIn("**`GlobalEscape[static-field]`** `new Sale` (16 B) in `Till.sell` reaches `Journal.last`", hover)
        self.assertEqual(re.findall(r"\[`(.*?)`\]\((.*?)\)", hover),
                         [("Till.java:9", f"{self.till.as_uri()}#L9"), ("Till.java:10", f"{self.till.as_uri()}#L10"),
                          ("Journal.java:7", f"{self.project.journal.as_uri()}#L7")])
        self.assertIn("*help:* pass `Journal.record` the values that it needs", hover)
        self.assertIn("join the parts with `+`", self.client.hover(self.till, self.line(RECEIPT)))
        self.assertIsNone(self.client.hover(self.till, 0))
        resolved = self.client.request("inlayHint/resolve", self.client.whole_hints(self.till)[0])
        self.assertEqual((resolved["label"], resolved["tooltip"]["value"]), (SALE_HINT, hover))

    def test_a_lens_stands_on_the_name_of_each_method(self):
        lenses = self.start().lenses(self.till)
        self.assertEqual(list(lenses), [self.line(f" {name}(int") for name in ("sell", "quote", "spread", "receipt")])
        self.assertEqual(lenses[self.line(" quote(")], "does not allocate")
        forecasts = self.jescape("forecast", ".", "--class", "Till")
        for name, title in zip(("sell", "quote", "spread", "receipt"), lenses.values()):
            self.assertRegex(forecasts.replace("`", ""), rf"#{name}\(.*\): {re.escape(title)}\n")

    def test_lenses_tell_namesakes_apart_and_skip_what_is_not_written(self):
        (path := self.project.sources / "Kinds.java").write_text("""package till;
            enum Kinds {
              ONE;
              Object kept = new Object();
              Kinds() {}
              int size() { return 1; }
              @Deprecated(since = "1")
              Object size(int count) throws Exception, Error {
                Comparable<String> inner = new Comparable<>() {
                  public int compareTo(String other) { return size(); }
                };
                return inner;
              }
              record Pair(int left) {}
            }""")
        self.project.build()
        self.start().open(path)
        self.assertEqual(self.client.lenses(path), {4: "allocates 16 bytes per call", 5: "does not allocate",
                                                    7: "allocates 16 bytes per call", 9: "does not allocate"})
        self.assertEqual(list(self.client.hints(path)), [3, 8])

    def test_hints_and_hovers_agree_with_explain(self):
        for sample in ("shop", "textbook"):
            shutil.copytree(ROOT / "jars" / sample, self.root / "src/main/java", dirs_exist_ok=True)
        files = sorted((self.root / "src").rglob("*.java"))
        subprocess.run([*JAVAC, "-d", self.project.classes, *ANNOTATIONS, *files], check=True)
        self.start({"hints": "all"})
        fates = {"scalar-replaced": "scalar replaced", "could-be-on-stack": "could be on the stack", "heap": "heap",
                 "not-reached": "never allocated"}
        compared = 0
        for path in files:
            self.client.open(path)
            hints = self.client.hints(path)
            name = str(path.relative_to(self.root / "src/main/java"))
            explained = json.loads(self.jescape("explain", ".", name, "--format", "json"))
            sites = {}
            for site in explained["sites"]:
                # The methods that the compiler gives a record are on the line of its name.
                if not re.match(r"(public )?record ", path.read_text().splitlines()[site["line"] - 1]):
                    sites.setdefault(site["line"] - 1, []).append(site)
            self.assertEqual({line for line, label in hints.items() if "Escape" in label}, set(sites), name)
            for line, on_line in sites.items():
                for site in on_line if len(on_line) <= 3 else []:
                    reason = "" if site["verdict"] == "NoEscape" else f"[{site['reason']}]"
                    size = f" {site['bytes']} B" if 0 < (site.get("bytes") or 0) < 1024 else ""
                    self.assertIn(f"{site['verdict']}{reason}: {fates[site['fate']]}{size}", hints[line])
                    compared += 1
                text = self.jescape("explain", ".", f"{name}:{line + 1}", "--callers", "0").replace("`", "")
                hover = self.client.hover(path, line).replace("`", "")
                for label, words in re.findall(r"^  (fate|help): (.*)", text, re.MULTILINE):
                    self.assertIn(f"*{label}:* {words}", hover)
                for figure in re.findall(r"allocates about (.*) a call", text):
                    self.assertIn(f"about {figure} a call", hover)
                    self.assertEqual(re.findall("~(.*)/call", hints[line]) or [figure], [figure])
        self.assertGreater(compared, 20)

    def test_positions_count_units_of_utf16_with_any_line_break(self):
        text = self.till.read_text()
        code = text.splitlines()[self.line(RECEIPT)]
        for name, content in (("CRLF and a BOM", b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()),
                              ("CR", text.replace("\n", "\r").encode())):
            with self.subTest(name):
                self.till.write_bytes(content)
                self.assertEqual(self.start().whole_hints(self.till)[-1]["position"],
                                 {"line": line_with(text, RECEIPT), "character": len(code) + 1})

    def test_text_from_the_input_stays_text(self):
        trap = b"`[x](y)<b>\x1b"
        for name in ("Till", "Journal"):
            path = self.project.classes / f"till/{name}.class"
            path.write_bytes(path.read_bytes().replace(b"\x00\x04last", bytes([0, len(trap)]) + trap))
        hover = self.start().hover(self.till, self.line(SALE))
        self.assertIn("[x](y)<b>", hover)
        self.assertNotIn("\x1b", hover)
        self.assertNotRegex(re.sub(r"(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)", "", hover), r"\[x\]|<b>")

    def test_a_recording_gives_shares_and_none_for_code_that_has_changed(self):
        line = self.line(SALE) + 1
        (self.root / "app.collapsed").write_text(f"till/Till.sell:{line};till.Sale_[i] {3 << 20}\n"
                                                 f"till/Till.spread:{self.line(SHARES) + 1};int[]_[i] {1 << 20}\n")
        self.configure('[editor]\nprofile = "app.collapsed"\nsample_bytes = 1\n')
        hints = self.start().hints(self.till)
        self.assertEqual(list(hints), [self.line(SALE), self.line(SHARES)])
        self.assertEqual(hints[self.line(SALE)], "heap 3.0 MiB (75%) [static-field]")
        explained = self.jescape("explain", ".", f"Till.java:{line}", "--profile", "app.collapsed", "--sample-bytes=1")
        self.assertIn("3.0 MiB (75%)", explained)

        self.client.change(self.till, self.project.edit(self.till, "    int[] shares", "\n    int[] shares"))
        self.project.build()
        hints = self.client.hints_when(self.till, lambda hints: "/call" in hints.get(self.line(SHARES), ""))
        self.assertIn("(75%)", hints[self.line(SALE)])

    def test_the_shares_of_a_flight_recording_move_with_their_code(self):
        (self.project.sources / "Main.java").write_text(
            "package till; class Main { public static void main(String[] none) {"
            " for (int n = 0; n < 5000; n++) { Till.sell(n, true); Till.spread(50, n); } } }")
        self.project.build()
        self.jescape("record", "--exact", "--out", "app.jfr", "--", "java", "-cp", "target/classes", "till.Main")
        self.configure('[editor]\nprofile = "app.jfr"\n')
        before = self.start().hints(self.till)
        self.assertRegex(before[self.line(SHARES)], r"MiB \(\d+%\)")
        measured = before[self.line(SHARES)]

        self.project.edit(self.till, "var sale", "cents++;\n    Journal.record(new Sale(cents + 1));\n    var sale")
        self.client.change(self.till, self.till.read_text())
        self.project.build()
        hints = self.client.hints_when(self.till, lambda hints: hints.get(self.line(SALE)) == SALE_HINT)
        self.assertEqual(hints[self.line("cents + 1")], SALE_HINT)
        self.assertNotIn(self.line("cents++"), hints)
        self.assertEqual(hints[self.line(SHARES)], measured)

    def test_without_its_recording_it_says_so_and_estimates(self):
        self.configure('[editor]\nprofile = "gone.jfr"\n')
        self.assertEqual(self.start().hints(self.till)[self.line(SALE)], SALE_HINT)
        self.assertRegex(self.client.wait_for(lambda: self.client.shown)[0], "hints are estimates: .*gone.jfr")


class Editing(ServerTest):
    def test_hints_move_with_unchanged_lines_and_leave_changed_ones(self):
        before = self.start().hints(self.till)
        text = self.till.read_text()
        edited = text.replace("public final", "// One.\n// Two.\npublic final").replace("int[days]", "int[days + 1]")
        self.client.change(self.till, edited)
        self.assertEqual(self.client.hints(self.till),
                         {line + 2: label for line, label in before.items() if line != self.line(SHARES)})
        self.assertIn(f"{self.till.as_uri()}#L{self.line(SALE) + 3}", self.client.hover(self.till, self.line(SALE) + 2))
        self.assertIsNone(self.client.hover(self.till, self.line(SHARES) + 2))
        self.assertEqual(self.client.lenses(self.till)[self.line(" quote(") + 2], "does not allocate")
        self.client.change(self.till, text)
        self.assertEqual(self.client.hints(self.till), before)

    def test_saving_closing_and_opening_again_moves_no_hint_astray(self):
        self.start().hints(self.till)
        self.client.change(self.till, self.project.edit(self.till, "package till;", "package till;\n"))
        self.assertEqual(self.client.hints(self.till)[self.line(SALE)], SALE_HINT)
        self.client.notify("textDocument/didClose", document(self.till))
        self.assertEqual(self.client.hints(self.till), {})
        self.client.open(self.till)
        self.assertEqual(self.client.hints(self.till)[self.line(SALE)], SALE_HINT)

    def test_a_file_that_was_edited_before_the_start_waits_for_its_build(self):
        self.project.edit(self.till, "package till;", "package till;\n")
        self.assertEqual(self.start().hints(self.till), {})
        self.client.hints_when(self.till, lambda _: bool(self.client.lenses(self.till)))
        self.assertEqual(self.client.lenses(self.till), {0: "jescape: no hints until this file is built again"})
        self.project.build()
        self.assertEqual(self.client.hints_when(self.till, bool)[self.line(SALE)], SALE_HINT)

    def test_a_link_leads_nowhere_rather_than_astray(self):
        self.project.edit(self.project.journal, "package till;", "package till;\n\n")
        hover = self.start().hover(self.till, self.line(SALE))
        self.assertIn("`Journal.java:7`", hover)
        self.assertNotIn(self.project.journal.as_uri(), hover)

    def test_a_namesake_of_a_compiled_file_gets_nothing(self):
        copy = self.root / "src/test/java/till/Till.java"
        copy.parent.mkdir(parents=True)
        shutil.copyfile(self.till, copy)
        self.start().open(copy)
        self.assertEqual(self.client.hints(copy), {})


class Building(ServerTest):
    def leak(self):
        self.project.edit(self.project.journal, *LEAK)
        self.project.build(self.scratch / "next")
        return (self.scratch / "next/till/Journal.class").read_bytes()

    def await_leak(self):
        hints = self.client.hints_when(self.till, lambda hints: self.line(DRAFT) in hints)
        self.assertEqual(hints[self.line(DRAFT)], SALE_HINT)

    def test_a_rebuilt_line_gets_its_new_hint(self):
        self.start().hints(self.till)
        self.client.change(self.till, self.project.edit(self.till, "new int[days];", "new int[100];"))
        self.project.build()
        hints = self.client.hints_when(self.till, lambda hints: self.line(SHARES) in hints)
        self.assertIn("416 B", hints[self.line(SHARES)])

    def test_a_callee_that_is_not_open_changes_the_hints(self):
        self.start().hints(self.till)
        (self.project.classes / "till/Journal.class").write_bytes(self.leak())
        self.await_leak()

    def test_a_half_written_class_changes_no_hint_and_is_named_if_it_stays_so(self):
        whole = self.leak()
        before = self.start().hints(self.till)
        for name in ("Journal", "Till"):
            path = self.project.classes / f"till/{name}.class"
            content = path.read_bytes()
            for length in (0, 3, 40, len(content) - 1, len(content)):
                path.write_bytes(content[:length])
                self.client.notify("workspace/didChangeWatchedFiles", {"changes": []})
                self.assertEqual(self.client.hints(self.till), before)
        (self.project.classes / "till/Journal.class").write_bytes(whole[:-20])
        self.client.wait_for(lambda: any("Journal.class" in message for message in self.client.shown))
        (self.project.classes / "till/Journal.class").write_bytes(whole)
        self.client.hints_when(self.till, lambda hints: hints.get(self.line(DRAFT)) == SALE_HINT)

    def test_a_class_that_the_build_has_deleted_counts_as_missing_only_after_a_wait(self):
        self.start().hints(self.till)
        began = time.monotonic()
        (self.project.classes / "till/Journal.class").unlink()
        self.client.notify("workspace/didChangeWatchedFiles", {"changes": []})
        self.client.hints_when(self.till, lambda hints: "[missing-class]" in hints[self.line(SALE)])
        self.assertGreaterEqual(time.monotonic() - began, 2)

    def test_the_classes_of_eclipse_serve_and_those_with_errors_keep_the_hints(self):
        def build():
            subprocess.run(["ecj", "-17", "-g", "-proc:none", "-proceedOnError", "-encoding", "UTF-8", "-d",
                            self.project.classes, *ANNOTATIONS, self.project.sources], capture_output=True)
        self.project.edit(self.till, "  /** Its", """  static int close(int cents) {
            try {
              if (cents < 0) return cents;
            } finally {
              Journal.check(null);
            }
            return 0;
          }
          static java.util.function.IntFunction<int[]> maker() { return int[]::new; }
          /** Its""")
        build()
        before = self.start().hints(self.till)
        self.assertEqual(before[self.line(SALE)], SALE_HINT)

        self.client.change(self.till, self.project.edit(self.till, "shares[0] = cents", "shares[0] = undeclared"))
        build()
        self.assertIn(b"Unresolved compilation", (self.project.classes / "till/Till.class").read_bytes())
        # No message says that hints stay, so this outwaits the server's patience with a build.
        time.sleep(3)
        self.assertEqual(self.client.hints(self.till), before)

    def test_a_jar_may_be_cut_short_under_it(self):
        def pack():
            with zipfile.ZipFile(self.root / "till.jar", "w") as jar:
                # Small files are never mapped.
                jar.writestr("padding", bytes(1 << 20))
                for path in self.project.classes.rglob("*.class"):
                    jar.write(path, path.relative_to(self.project.classes))
        pack()
        self.configure('inputs = "till.jar"\n')
        self.assertEqual(self.start().hints(self.till)[self.line(SALE)], SALE_HINT)
        if (maps := Path(f"/proc/{self.client.process.pid}/maps")).exists():
            self.assertNotIn("till.jar", maps.read_text())
        os.truncate(self.root / "till.jar", 10)
        self.client.open(self.project.journal)
        self.client.hints(self.project.journal)
        (self.project.classes / "till/Journal.class").write_bytes(self.leak())
        pack()
        self.await_leak()

    def test_a_project_that_is_not_built_gets_one_message(self):
        shutil.rmtree(self.root / "target")
        self.start().open(self.project.journal)
        self.assertEqual([self.client.hints(path) for path in (self.till, self.project.journal)], [{}, {}])
        self.project.build()
        self.client.hints_when(self.till, bool)
        self.assertEqual(len(self.client.shown), 1)
        self.assertIn("this project has no classes; run `mvn compile` first", self.client.shown[0])

    def test_so_does_one_whose_folder_of_classes_is_empty(self):
        shutil.rmtree(self.project.classes)
        self.project.classes.mkdir()
        self.configure('inputs = "target/classes"\n')
        self.assertEqual(self.start().hints(self.till), {})
        self.assertIn("holds no class files", self.client.wait_for(lambda: self.client.shown)[0])
        # The gate meets it later.
        time.sleep(3)
        self.assertEqual(len(self.client.shown), 1)


class Finding(ServerTest):
    def test_a_gradle_project_with_no_workspace(self):
        (self.root / "pom.xml").rename(self.root / "build.gradle").write_text("plugins { id 'java' }\n")
        (self.root / "build/classes/java").mkdir(parents=True)
        self.project.classes.rename(self.root / "build/classes/java/main")
        self.launch().initialize(None)
        self.client.open(self.till)
        self.assertEqual(self.client.hints(self.till)[self.line(SALE)], SALE_HINT)

    def test_a_module_sees_its_siblings_and_an_unbuilt_one_is_named(self):
        pom = (self.root / "pom.xml").read_text()
        self.project.edit(self.root / "pom.xml", "</project>",
                          "<modules><module>journal</module><module>new</module></modules></project>")
        for module in ("journal", "new"):
            (self.root / module / "src/main/java").mkdir(parents=True)
            (self.root / module / "pom.xml").write_text(pom.replace("<artifactId>till", f"<artifactId>{module}"))
        (self.root / "journal/target/classes/till").mkdir(parents=True)
        (self.project.classes / "till/Till.class").rename(self.root / "journal/target/classes/till/Till.class")
        moved = self.till.rename(self.root / "journal/src/main/java/Till.java")
        (fresh := self.root / "new/src/main/java/Fresh.java").write_text("class Fresh {}\n")
        self.launch().initialize(self.root / "journal")
        self.client.open(moved)
        self.assertEqual(self.client.hints(moved)[line_with(moved.read_text(), SALE)], SALE_HINT)
        self.client.open(fresh)
        self.assertRegex(self.client.wait_for(lambda: self.client.shown)[0], "new: this module has sources, and no")

    def test_a_workspace_behind_a_link(self):
        (link := self.scratch / "link").symlink_to(self.root)
        self.launch().initialize(self.root)
        self.client.open(linked := link / self.till.relative_to(self.root))
        self.assertEqual(self.client.hints(linked)[self.line(SALE)], SALE_HINT)

    def test_no_project_gets_one_message(self):
        (self.root / "pom.xml").unlink()
        self.start().open(self.project.journal)
        self.assertEqual(self.client.hints(self.till), {})
        self.assertEqual(len(self.client.shown), 1)
        self.assertIn("no project was found", self.client.shown[0])

    def test_a_fault_in_jescape_toml_is_told_and_can_be_mended(self):
        self.configure("[editor]\nprofil = 1\n")
        self.client = Client([JESCAPE, "lsp", "--stdio"], self.root)
        self.addCleanup(self.client.close)
        self.client.initialize(self.root)
        self.client.open(self.till)
        self.assertIn("jescape.toml:2: unknown key `profil`", self.client.wait_for(lambda: self.client.shown)[0])
        self.configure('jvm = "-XX:-DoEscapeAnalysis"\n')
        self.assertIn("[disabled]", self.client.hints_when(self.till, bool)[self.line(DRAFT)])


class Judging(ServerTest):
    def test_a_broken_promise_is_an_error_with_its_path(self):
        self.start().hints(self.till)
        self.project.edit(self.project.journal, *LEAK)
        self.project.build()
        (problem,) = self.problems(1)
        self.assertEqual((problem["severity"], problem["code"]), (1, "promise"))
        self.assertIn("`new Sale` in `Till.quote` is marked @NoEscape but reaches `Journal.last`", problem["message"])
        self.assertEqual(problem["range"]["start"], {"line": self.line(DRAFT), "character": 4})
        steps = [(step["location"]["uri"], step["location"]["range"]["start"]["line"])
                 for step in problem["relatedInformation"]]
        self.assertEqual(steps, [(self.till.as_uri(), self.line(DRAFT)), (self.till.as_uri(), self.line(DRAFT) + 1),
                                 (self.project.journal.as_uri(), 10)])
        self.assertEqual(list(self.client.diagnostics), [self.till.as_uri()])

        self.client.change(self.till, "\n" + self.till.read_text())
        self.client.hints(self.till)
        self.assertEqual(self.problems(1)[0]["range"]["start"]["line"], self.line(DRAFT) + 1)
        self.project.edit(self.project.journal, "check(Sale sale) {\n    last = sale;", "check(Sale sale) {")
        self.project.build()
        self.problems(0)

    def test_regressions_are_those_of_diff_even_in_a_file_that_is_not_open(self):
        self.project.edit(self.till, "@NoEscape ", "")
        self.project.build()
        self.jescape("baseline", ".", "--out", "jescape.baseline")
        self.project.edit(self.project.journal, *LEAK)
        self.project.build()
        diff = subprocess.run([JESCAPE, "diff", "jescape.baseline", ".", "--format", "json"], cwd=self.root,
                              capture_output=True)
        self.launch().initialize(self.root)
        (problem,) = self.problems(1)
        self.assertEqual({problem["range"]["start"]["line"] + 1},
                         {regression["line"] for regression in json.loads(diff.stdout)["regressions"]})
        self.assertEqual((problem["severity"], problem["code"]), (2, "escapes"))
        self.assertEqual(problem["relatedInformation"][-1]["message"], "caused by the change to `Journal.check`")
        self.configure('[[gate.accept]]\ncause = "Journal#check"\nreason = "audit"\n')
        self.problems(0)

    def test_a_baseline_that_does_not_fit_is_told_and_promises_are_still_checked(self):
        self.jescape("baseline", ".", "--closed-world", "--out", "other.baseline")
        self.configure('[editor]\nbaseline = "other.baseline"\n')
        self.project.edit(self.project.journal, *LEAK)
        self.project.build()
        self.start()
        self.assertEqual(self.problems(1)[0]["code"], "promise")
        self.assertRegex(self.client.shown[0], "regressions are not checked: .*made with the closed world")


class Protocol(ServerTest):
    def code_of(self, method, params=None):
        return self.client.ask(method, params)["error"]["code"]

    def test_its_life_cycle(self):
        self.launch()
        self.assertEqual(self.code_of("textDocument/hover"), -32002)
        watching = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}
        self.assertEqual(self.client.initialize(self.root, None, watching)["serverInfo"]["name"], "jescape")
        self.assertEqual(self.code_of("initialize"), -32600)
        self.assertEqual(self.client.requests, ["client/registerCapability"])
        self.assertIsNone(self.client.request("shutdown"))
        self.assertEqual(self.code_of("textDocument/hover"), -32600)
        self.client.notify("exit")
        self.assertEqual(self.client.process.wait(), 0)
        self.assertEqual(self.start().close(), 1)

    def test_a_malformed_message_gets_an_error_and_the_server_lives(self):
        self.start()
        for count, (data, code) in enumerate([
                (b"Content-Length: 1\r\n\r\n{", -32700), (b"Length: 2\r\n\r\n{}", -32700),
                (b"Content-Length: 900000\r\n\r\n" + b"[" * 900000, -32700), (b"Content-Length: 2\r\n\r\n[]", -32600),
                (framed({"method": 1}), -32600), (framed({"id": [], "method": "shutdown"}), -32600)]):
            self.client.write(data)
            self.assertIn(self.line(SALE), self.client.hints(self.till))
            self.assertEqual([error["code"] for error in self.client.errors[count:]], [code])
        self.assertEqual(self.code_of("textDocument/rename"), -32601)
        for params in (None, [], {"textDocument": 1}, document(self.till), document(self.till) | lines(-1, 0)):
            self.assertEqual(self.code_of("textDocument/inlayHint", params), -32602)
            for method in ("didChange", "didSave"):
                self.client.notify(f"textDocument/{method}", params)
        self.client.notify("textDocument/didOpen", {"textDocument": {"uri": "untitled:A.java", "text": 1}})
        self.client.open(self.project.sources / "Unsaved.java", "class \"")
        self.assertEqual(self.client.hints(self.project.sources / "Unsaved.java"), {})
        self.assertIn(self.line(SALE), self.client.hints(self.till))

    def test_a_request_that_waits_can_be_cancelled_and_holds_up_no_other(self):
        # The analysis cannot go on until something is written to this.
        os.mkfifo(self.root / "cp.txt")
        self.configure('classpath = "@cp.txt"\n')
        self.start()
        for number in ("cancelled", "left"):
            self.client.write(framed({"id": number, "method": "textDocument/codeLens", "params": document(self.till)}))
        self.client.notify("$/cancelRequest", {"id": "cancelled"})
        self.client.notify("$/cancelRequest", {"id": "unknown"})
        self.assertEqual(self.client.hints(self.project.journal), {})
        self.assertEqual(self.client.answers["cancelled"]["error"]["code"], -32800)
        self.assertNotIn("left", self.client.answers)
        self.client.request("shutdown")
        self.assertEqual(self.client.answers["left"]["error"]["code"], -32800)


if __name__ == "__main__":
    unittest.main()
