"""What scripts/publish-maven wrote."""

import os
import unittest
import zipfile
from pathlib import Path

from shop import CHECKOUT

VERSION = os.environ["JESCAPE_VERSION"]
GROUP = Path(os.environ["JESCAPE_REPOSITORY"].removeprefix("file://")) / "jescape"


def files_in(artifact, classifier=""):
    with zipfile.ZipFile(GROUP / artifact / VERSION / f"{artifact}-{VERSION}{classifier}.jar") as jar:
        return {name: jar.read(name) for name in jar.namelist() if not name.endswith("/")}


class Repository(unittest.TestCase):
    def test_the_plugins_carry_each_executable_of_the_release_and_its_notices(self):
        folder = "jescape/plugin/executables/"
        carried = {name.removeprefix(folder): content for name, content in files_in("jescape-plugin-core").items()
                   if name.startswith(folder)}
        files = [*CHECKOUT.glob(f"dist/jescape-{VERSION}-*_64*"), *CHECKOUT.glob(f"dist/jescape-{VERSION}-*-aarch64"),
                 CHECKOUT / "dist/NOTICES.txt"]
        released = {file.name.replace(f"-{VERSION}-", "-"): file.read_bytes() for file in files}
        self.assertIn("jescape-linux-x86_64", carried)
        self.assertEqual(sorted(carried), sorted(released))
        self.assertEqual([name for name in carried if carried[name] != released[name]], [])

    def test_each_artifact_has_sources_and_javadoc(self):
        for artifact in ("annotations", "plugin-core", "maven-plugin", "gradle-plugin"):
            with self.subTest(artifact):
                self.assertTrue(any(name.endswith(".java") for name in files_in(f"jescape-{artifact}", "-sources")))
                self.assertIn("index.html", files_in(f"jescape-{artifact}", "-javadoc"))
