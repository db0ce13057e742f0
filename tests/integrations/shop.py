"""A clone of the project in shop/, whose `origin/main` knows nothing of the plugins, and the docs' lines for it."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
EXECUTABLE = CHECKOUT / "build/jescape"
AUDIT = "model/src/main/java/shop/model/Audit.java"
CHECKOUT_JAVA = "checkout/src/main/java/shop/checkout/Checkout.java"
# The edit is in the first module, the object passes through the second, and the third allocates it.
REGRESSION = [f"from the change to `Audit.discounted` at {AUDIT}:10",
              f"{CHECKOUT_JAVA}:12: allocates: `Checkout.total` now allocates `Line`"]
QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


def block_of(page, language):
    """The page's first code block in that language."""
    text = re.search(rf"```{language}\n(.*?)```", (CHECKOUT / page).read_text(), re.S)[1]
    return text.replace("REPOSITORY_URL", os.environ["JESCAPE_REPOSITORY"])


class ShopTest(unittest.TestCase):
    """The tests of a class share the clone, what was built in it, and a home that starts empty."""

    @classmethod
    def setUpClass(cls):
        # A Gradle daemon that was told to stop still writes there for a moment.
        cls.home = Path(cls.enterClassContext(tempfile.TemporaryDirectory("", "jescape", ignore_cleanup_errors=True)))
        cls.root = cls.home / "my shöp"
        cls.environment = {
            **os.environ, "LC_ALL": "C.UTF-8", "GIT_CONFIG_GLOBAL": str(cls.home / "gitconfig"),
            "MAVEN_OPTS": f"{QUICK_JVM} -Duser.home={cls.home}", "GRADLE_USER_HOME": str(cls.home / "gradle"),
            "JAVA_OPTS": QUICK_JVM}
        (cls.home / "gitconfig").write_text("[user]\nname = test\nemail = test@example.com\n")
        (cls.home / ".m2").mkdir()
        shutil.copy(CHECKOUT / "integrations/debian-settings.xml", cls.home / ".m2/settings.xml")
        shutil.copytree(Path(__file__).parent / "shop", cls.root)
        cls.shell("git init -q -b change && git add . && git commit -qm start && git branch origin/main")

    def setUp(self):
        self.addCleanup(self.shell, "git reset -q --hard && git clean -qfd")

    @classmethod
    def run_command(cls, *words, folder=".", **variables):
        return subprocess.run(words, cwd=cls.root / folder, env={**cls.environment, **variables}, text=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    @classmethod
    def shell(cls, script):
        result = cls.run_command("bash", "-ec", script)
        assert result.returncode == 0, result.stdout
        return result.stdout.strip()

    @classmethod
    def edit(cls, file, old, new):
        text = (cls.root / file).read_text()
        assert old in text, f"{file} lacks {old}"
        (cls.root / file).write_text(text.replace(old, new))

    def regress(self):
        self.edit(AUDIT, "discounts++;", "last = line;")

    def expect(self, result, passes, *texts):
        self.assertEqual(result.returncode == 0, passes, result.stdout)
        for text in texts:
            self.assertTrue(text in result.stdout, f"{text}\n--- is not in ---\n{result.stdout}")
        return result.stdout

    def passes(self, result, *texts):
        return self.expect(result, True, *texts)

    def fails(self, result, *texts):
        return self.expect(result, False, *texts)
