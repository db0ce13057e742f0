"""Debian's Maven, offline, with the lines that the docs give."""

import shutil

from plugin_cases import PluginCases
from shop import AUDIT, REGRESSION, ShopTest, block_of


class Maven(PluginCases, ShopTest):
    OUTPUT = "target/jescape"

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.edit("pom.xml", "<!-- plugin repository -->", block_of("docs/plugins.md", "xml"))
        cls.edit("pom.xml", "<!-- plugin -->", block_of("README.md", "xml"))
        cls.shell("git commit -qam 'Add the plugin'")

    def mvn(self, *words, folder="."):
        return self.run_command(
            "mvn", "--batch-mode", "--offline", "-Daether.offline.protocols=file", *words, folder=folder)

    def verify(self):
        return self.mvn("--threads", "2", "-DskipTests", "verify")

    def goal(self, name):
        return self.mvn("compile", f"jescape:{name}")

    def configure(self, **settings):
        def text_of(value):
            return value if isinstance(value, str) else "".join(f"<item>{item}</item>" for item in value)
        self.edit("pom.xml", "<revision>origin/main</revision>",
                  "".join(f"<{name}>{text_of(value)}</{name}>" for name, value in settings.items()))

    def name_of(self, module):
        return module

    def test_gives_advice_in_its_own_terms_and_keeps_the_base_when_it_is_followed(self):
        self.edit(AUDIT, "discounts++;", "last = line; ((Runnable) System.getProperties().get(line)).run();")
        self.fails(self.goal("diff"), "; -Djescape.all lists them", "`-rf` would leave some out")
        log = self.fails(self.mvn("compile", "jescape:diff", "-Djescape.all"), "as built before", "Runnable.run")
        self.assertNotIn("lists them", log)

    def test_refuses_classes_that_this_run_did_not_compile(self):
        self.fails(self.mvn("jescape:diff"), "model: this run has not compiled it")

    def test_compares_a_part_with_the_same_part_of_the_base_and_never_with_the_baseline(self):
        self.regress()
        words = ("--projects", "model", "compile", "jescape:diff")
        self.passes(self.mvn(*words), "only these modules are judged: model", "(3 of 3 methods in both versions")
        [base] = (self.root / self.OUTPUT).glob("base-*.baseline")
        self.assertNotIn("class shop.checkout", base.read_text())

        self.configure(revision="")
        self.fails(self.mvn("compile", "jescape:baseline", folder="model"), "The baseline stands for all modules")
        self.assertFalse(list(self.root.rglob("jescape.baseline")))
        shutil.copy(base, self.root / "jescape.baseline")
        self.fails(self.mvn(*words), "The baseline stands for all modules")

    def test_is_skipped_only_if_all_modules_skip_it(self):
        self.regress()
        self.passes(self.mvn("-DskipTests", "-Djescape.skip", "verify"))
        self.edit("checkout/pom.xml", "</parent>",
                  "</parent><properties><jescape.skip>true</jescape.skip></properties>")
        self.fails(self.verify(), *REGRESSION)

    def test_does_not_wait_for_a_module_that_lacks_the_plugin(self):
        shutil.copytree(self.root / "model/src", self.root / "tools/src")
        (self.root / "tools/pom.xml").write_text(
            "<project><modelVersion>4.0.0</modelVersion>"
            "<groupId>example</groupId><artifactId>tools</artifactId><version>1.0</version></project>")
        self.edit("pom.xml", "</modules>", "<module>tools</module></modules>")
        self.fails(self.mvn("-DskipTests", "verify"), "tools: it does not inherit the plugin")
