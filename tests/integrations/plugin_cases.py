"""What both plugins must do. A subclass has `verify`, `goal`, `configure`, `OUTPUT` and `name_of`."""

import base64
import json
import re
import zlib

from shop import AUDIT, CHECKOUT_JAVA, EXECUTABLE, REGRESSION


class PluginCases:
    def test_catches_a_regression_that_crosses_modules_and_passes_its_fix(self):
        self.regress()
        self.fails(self.verify(), *REGRESSION, "Discounts.kt:10", "Audit.discounted(line)")
        sarif = json.loads((self.root / self.OUTPUT / "diff.sarif").read_text())
        place = sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"]
        self.assertEqual(place["artifactLocation"]["uri"], CHECKOUT_JAVA)
        self.assertEqual(self.shell("git worktree list | wc -l; git status --short"), f"1\n M {AUDIT}")

        self.edit(AUDIT, "last = line;", "discounts += 1;")
        log = self.passes(self.verify(), "as built before", "passed: ")
        self.assertEqual(log.count("passed: "), 1)
        self.assertNotIn("missing", log)

    def test_compares_with_a_baseline_when_no_revision_is_given(self):
        self.configure(revision="", hot=["Checkout#total"])
        self.fails(self.goal("diff"), "There is nothing to compare with")
        self.passes(self.goal("baseline"))
        self.assertIn("class shop.discounts.Discounts", (self.root / "jescape.baseline").read_text())
        self.regress()
        self.fails(self.goal("diff"), *REGRESSION, "`Checkout.total` is a hot entry point")

    def test_proves_a_promise_with_the_libraries_and_fails_a_broken_one(self):
        self.passes(self.goal("check"), "passed: ")
        self.edit(CHECKOUT_JAVA, "Line line", "@NoEscape Line line")
        self.regress()
        self.fails(self.goal("check"), f"{CHECKOUT_JAVA}:12: promise")

    def test_reports_on_the_source_of_all_modules(self):
        self.passes(self.goal("report"))
        page = (self.root / self.OUTPUT / "report.html").read_text()
        blocks = re.findall(r'id="file-\d+">(.*?)</script>', page)
        files = "".join(zlib.decompress(base64.b64decode(block)).decode() for block in blocks)
        self.assertIn("Line line = new Line(unitCents, count);", files)
        self.assertIn("object Discounts", files)

    def test_takes_an_installed_executable_and_leaves_out_what_is_excluded(self):
        wrapper = self.root / "tools/jescape"
        wrapper.parent.mkdir()
        wrapper.write_text(f'#!/bin/sh\necho installed >&2\nexec "{EXECUTABLE}" "$@"\n')
        wrapper.chmod(0o755)
        self.configure(executable="tools/jescape", excludes=[self.name_of("model")], baseline="kept/shop.baseline")
        self.passes(self.goal("baseline"), "installed")
        baseline = (self.root / "kept/shop.baseline").read_text()
        self.assertNotIn("class shop.model", baseline)
        self.assertRegex(baseline, r"new shop.model.Line NoEscape")

    def test_never_passes_what_it_could_not_compare(self):
        self.configure(revision="absent")
        self.fails(self.goal("diff"), "no commit that `absent` and HEAD have in common")

    def test_shows_why_the_base_does_not_build(self):
        self.addCleanup(self.shell, "git reset -q --hard HEAD~")
        self.shell(f"echo broken >>{AUDIT} && git commit -qam broken && git checkout -q HEAD~ {AUDIT}")
        self.configure(revision="HEAD")
        self.fails(self.goal("diff"), "Audit.java", "does not build")
        self.assertEqual(self.shell("git worktree list | wc -l"), "1")
