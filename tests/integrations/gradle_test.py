"""Gradle, offline and with its configuration cache, with the lines that the docs give."""

import json
import shutil

from plugin_cases import PluginCases
from shop import QUICK_JVM, REGRESSION, ShopTest, block_of


class Gradle(PluginCases, ShopTest):
    OUTPUT = "build/jescape"

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.edit("settings.gradle", "// plugin repository", block_of("docs/plugins.md", "groovy"))
        cls.edit("build.gradle", "// plugin", block_of("README.md", "groovy"))
        cls.shell("git commit -qam 'Add the plugin'")
        (cls.home / "gradle").mkdir()
        (cls.home / "gradle/gradle.properties").write_text(f"org.gradle.jvmargs={QUICK_JVM}\n")
        cls.addClassCleanup(cls.shell, "gradle --stop")

    def gradle(self, *words):
        return self.run_command(
            "gradle", "--offline", "--configuration-cache", "--parallel", "--warning-mode=fail", *words)

    def verify(self):
        return self.gradle("check")

    def goal(self, name):
        return self.gradle("jescape" + name.capitalize())

    def configure(self, **settings):
        self.edit("build.gradle", 'revision = "origin/main"',
                  "; ".join(f"{name} = {json.dumps(value)}" for name, value in settings.items()))

    def name_of(self, module):
        return ":" + module

    def test_judges_anew_from_the_configuration_cache(self):
        words = ("--configure-on-demand", ":jescapeDiff", "--revision", "HEAD")
        self.passes(self.gradle(*words))
        shutil.rmtree(self.root / self.OUTPUT)
        self.regress()
        self.fails(self.gradle(*words), "Reusing configuration cache", "of HEAD to compare with", *REGRESSION)

    def test_refuses_a_project_whose_classes_it_cannot_know(self):
        shutil.copytree(self.root / "model/src", self.root / "app/src")
        (self.root / "app/build.gradle").write_text("plugins { id 'java-base' }")
        self.edit("settings.gradle", "include ", "include 'app', ")
        self.fails(self.goal("check"), ":app: it does not apply the `java` plugin")

    def test_is_for_the_root_project_alone(self):
        self.edit("model/build.gradle", "'java-library'", "'java-library'; id 'jescape'")
        self.fails(self.goal("check"), "Apply the jescape plugin to the root project alone")
