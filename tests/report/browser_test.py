"""Drives the HTML report in headless Chromium. Usage: browser_test.py JESCAPE SHOP_JAR JAVAC"""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from chromium import Browser
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select

JESCAPE, SHOP_JAR, JAVAC = sys.argv[1:4]
SHOP_SOURCES = Path(__file__).resolve().parents[2] / "jars" / "shop"
MARKUP = "</script><img src=x onerror=alert(1)><!--"
ROWS = "main tbody tr"


def run(*command):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def with_constant(class_file, old, new):
    def encoded(text):
        return len(text).to_bytes(2, "big") + text.encode()

    assert encoded(old) in class_file
    return class_file.replace(encoded(old), encoded(new))


class ReportTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp(prefix="jescape-test"))
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        cls.shop = cls.report("shop", SHOP_JAR, "--source", SHOP_SOURCES)
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.driver.quit)

    @classmethod
    def report(cls, name, *arguments):
        page = cls.folder / f"{name}.html"
        run(JESCAPE, "report", *arguments, "--no-config", "--out", page)
        return page

    def tearDown(self):
        self.assertEqual(self.browser.console_messages(), [])
        requests = {url for url in self.browser.requests() if not url.startswith("data:")}
        self.assertEqual(requests, {self.browser.driver.current_url.split("#")[0]})

    def test_overview_says_what_to_fix_first_and_draws_its_charts(self):
        self.browser.open(self.shop)
        self.assertRegex(self.browser.texts(ROWS)[0], "Checkout.java:11.*in a loop.*NoEscape")
        drawn = self.browser.driver.execute_script("return Object.keys(Chart.instances).length")
        self.assertEqual(drawn, 4)
        self.browser.all("a.tile")[2].click()
        self.browser.wait_for("#status")
        self.assertEqual(set(self.browser.texts(f"{ROWS} td:last-child")), {"could be on the stack"})

    def test_table_filters_searches_and_sorts(self):
        self.browser.open(self.shop, "#view=sites")
        everything = len(self.browser.all(ROWS))
        Select(self.browser.wait_for("#verdict")).select_by_value("GlobalEscape")
        self.assertTrue(0 < len(self.browser.all(ROWS)) < everything)
        self.assertEqual(set(self.browser.texts(f"{ROWS} .badge")), {"▲ GlobalEscape"})
        self.browser.wait_for("#search").send_keys("checkout.total order")
        self.assertEqual(self.browser.texts(f"{ROWS} a"), ["Checkout.java:7"])
        self.browser.driver.refresh()
        self.assertEqual(self.browser.wait_for("#status").text, "1–1 of 1")

        self.browser.open(self.shop, "#view=sites")
        self.browser.wait_for("[data-sort=where]").click()
        ascending = self.browser.texts(f"{ROWS} a")
        self.assertEqual(ascending[:2], ["Audit.java:8", "Checkout.java:7"])
        self.browser.wait_for("[data-sort=where]").click()
        self.assertEqual(self.browser.texts(f"{ROWS} a"), ascending[::-1])

    def test_a_badge_opens_the_path_and_each_step_has_a_url(self):
        self.browser.open(self.shop, "#view=source&file=com/acme/Checkout.java")
        self.assertIn("package", self.browser.texts(".token-keyword"))
        self.browser.wait_for("[data-line='7'] a.badge").click()
        self.assertIn("reaches Audit.RECENT", self.browser.wait_for("aside h2").text)
        self.assertEqual(self.browser.texts(".graph g > title"), ["static Audit.RECENT", "array", "Order"])
        self.browser.wait_for("#step-2").click()
        self.browser.wait_for("#step-2[aria-current]")
        self.browser.open(self.shop, "#" + self.browser.driver.current_url.split("#")[1])
        self.assertEqual(self.browser.texts(".listing h2"), ["com/acme/Audit.java"])
        self.assertIn("RECENT.addLast(entry)", self.browser.wait_for(".line[aria-current]").text)

    def test_the_keyboard_alone_reaches_a_step(self):
        def press(*keys):
            self.browser.driver.switch_to.active_element.send_keys(*keys)

        def tab_to(text):
            for _ in range(40):
                press(Keys.TAB)
                if self.browser.driver.switch_to.active_element.text == text:
                    return press(Keys.ENTER)
            self.fail(f"Tab never reaches {text}")

        self.browser.open(self.shop)
        tab_to("Sites")
        self.browser.wait_for("#search")
        press("/")
        press("total order")
        tab_to("Checkout.java:7")
        self.browser.wait_for("#panel:focus")
        tab_to("Audit.java:14")
        self.browser.wait_for("#step-2[aria-current]:focus")

    def test_the_theme_changes(self):
        self.browser.open(self.shop)
        before = self.browser.wait_for("body").value_of_css_property("background-color")
        self.browser.wait_for("#theme").click()
        self.assertNotEqual(self.browser.wait_for("body").value_of_css_property("background-color"), before)

    def test_a_profile_ranks_the_sites_and_fills_the_heap_view(self):
        recording = self.folder / "shop.jfr"
        flags = ["-XX:+UseSerialGC", "-Xms64m", "-Xmx64m", "-XX:-DoEscapeAnalysis"]
        flags.append(f"-XX:StartFlightRecording=settings=profile,filename={recording}")
        run(Path(JAVAC).resolve().with_name("java"), *flags, "-cp", SHOP_JAR, "com.acme.Main", 5_000_000)
        page = self.report("profiled", SHOP_JAR, "--source", SHOP_SOURCES, "--profile", recording)
        self.browser.open(page, "#view=sites")
        self.assertRegex(self.browser.texts(f"{ROWS} td:nth-child(2)")[0], "[MG]iB")
        self.browser.open(page, "#view=heap")
        self.assertEqual(len(self.browser.all("canvas")), 3)
        self.assertIn("Young collections", self.browser.texts("td"))
        self.assertNotIn(str(self.folder), self.browser.wait_for("body").text)

    def test_without_a_profile_nothing_claims_to_be_measured(self):
        self.browser.open(self.shop, "#view=heap")
        self.assertIn("nothing here was measured", self.browser.wait_for("main").text)
        self.assertEqual(self.browser.all("canvas"), [])

    def test_source_of_another_version_is_not_shown(self):
        stale = shutil.copytree(SHOP_SOURCES, self.folder / "stale") / "com/acme/Checkout.java"
        stale.write_text("\n\n" + stale.read_text())
        page = self.report("stale", SHOP_JAR, "--source", self.folder / "stale")
        self.browser.open(page, "#view=source&file=com/acme/Checkout.java")
        text = self.browser.wait_for(".listing").text
        self.assertIn("does not match", text)
        self.assertIn("GlobalEscape", text)
        self.assertNotIn("var order", text)

    def test_markup_in_a_class_a_file_name_and_a_line_stays_text(self):
        source = f'class Plain {{ static Object get() {{ return new String[] {{"{MARKUP}"}}; }} }}\n'
        (self.folder / "Plain.java").write_text(source)
        run(JAVAC, "-g", self.folder / "Plain.java")
        class_file = with_constant((self.folder / "Plain.class").read_bytes(), "Plain", MARKUP)
        path = f"{MARKUP}.java"
        for name, content in [
            (f"classes/{MARKUP}.class", with_constant(class_file, "Plain.java", path)),
            (f"sources/{path}", source.encode()),
        ]:
            (self.folder / name).parent.mkdir(parents=True)
            (self.folder / name).write_bytes(content)
        page = self.report("markup", self.folder / "classes", "--source", self.folder / "sources")

        for view in ["overview", "heap", "source", "sites"]:
            self.browser.open(page, f"#view={view}")
            self.assertIn(MARKUP[2:], self.browser.wait_for("main").text)
            self.assertEqual(self.browser.all("img"), [])
        self.browser.wait_for(f"{ROWS} a").click()
        self.assertIn(MARKUP[2:], self.browser.wait_for("aside h2").text)
        self.assertEqual(self.browser.texts(".listing h2"), [path])
        self.assertIn(source.strip(), self.browser.texts(".line")[0])
        self.assertEqual(self.browser.all("img"), [])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[4:])
