"""Drives the HTML report in a headless browser. Usage: browser_test.py chromium|firefox JESCAPE SHOP_JAR JAVAC"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from browsers import DESKTOP, Chromium, Firefox
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select

BROWSER, JESCAPE, SHOP_JAR, JAVAC = sys.argv[1:5]
SHOP_SOURCES = Path(__file__).resolve().parents[2] / "jars" / "shop"
DESK = Path(__file__).resolve().parent / "desk"
MARKUP = "</script><img src=x onerror=alert(1)><!--"
ROWS = "main tbody tr"
PHONE = (390, 700)


def run(*command):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def with_constant(class_file, old, new):
    def encoded(text):
        return len(text).to_bytes(2, "big") + text.encode()

    assert encoded(old) in class_file
    return class_file.replace(encoded(old), encoded(new))


def setUpModule():
    folder = PageTest.folder = Path(tempfile.mkdtemp(prefix="jescape-test"))
    unittest.addModuleCleanup(shutil.rmtree, folder)
    PageTest.shop = PageTest.report("shop", SHOP_JAR, "--source", SHOP_SOURCES)
    run(JAVAC, "-g", "-d", folder / "desk", *DESK.rglob("*.java"))
    PageTest.profiled = [folder / "desk", "--profile", DESK / "stacks.txt", "--sample-bytes", "1"]
    PageTest.desk = PageTest.report("desk", *PageTest.profiled, "--source", DESK)
    PageTest.browser = {"chromium": Chromium, "firefox": Firefox}[BROWSER]()
    unittest.addModuleCleanup(PageTest.browser.close)


class PageTest(unittest.TestCase):
    @classmethod
    def report(cls, name, *arguments):
        page = cls.folder / f"{name}.html"
        run(JESCAPE, "report", *arguments, "--no-config", "--out", page)
        return page

    def tearDown(self):
        self.assertEqual(self.browser.complaints(), [])

    def evaluate(self, expression):
        return self.browser.driver.execute_script(f"return {expression}")

    def text(self, selector="main"):
        return self.browser.texts(selector)[0]

    def places(self, page, parameters):
        self.browser.open(page, f"#view=sites&{parameters}")
        return self.browser.texts(f"{ROWS} a")


class Harness(PageTest):
    def test_errors_and_requests_of_the_page_are_noticed(self):
        request = ["document.createElement('img').src = 'file:///missing.png'"] if BROWSER == "chromium" else []
        for fault in ["missing()", *request]:
            page = self.folder / "faulty.html"
            page.write_text(self.shop.read_text().replace("</body>", f"<script>{fault}</script></body>"))
            self.browser.open(page)
            self.assertIn("missing", " ".join(self.browser.complaints()))


class Lines(PageTest):
    def test_the_overview_leads_with_the_lines_and_figures_of_heap(self):
        lines = json.loads(run(JESCAPE, "heap", *self.profiled, "--no-config", "--format", "json"))["lines"]
        costly = [line for line in lines if line["cost"]["bytes"] > 0]
        self.assertEqual([line["line"] for line in costly], [13, 17, 7])
        self.browser.open(self.desk)
        self.assertEqual(self.browser.texts("main h2")[0], "Lines to fix")
        self.assertEqual(self.browser.texts(".to-fix .amount"), ["6.0 MiB", "3.0 MiB", "1.0 MiB"])
        for shown, line in zip(self.browser.texts(".to-fix li"), costly, strict=True):
            self.assertIn(f"{line['file']}:{line['line']}", shown)
            self.assertIn(line["text"].replace("`", ""), shown)
        self.assertIn("seen.put(key, key);", self.browser.texts(".to-fix pre"))
        self.assertIn(costly[1]["hint"].replace("`", ""), self.text(".help"))

    def test_a_line_with_no_site_is_among_the_sites_and_has_a_panel(self):
        self.assertEqual(self.places(self.desk, "kind=line"), ["Desk.java:13"])
        self.assertEqual(self.places(self.desk, "")[0], "Desk.java:13")
        self.browser.wait_for(f"{ROWS} a").click()
        self.assertRegex(self.browser.wait_for("#line-cost").text, r"(?s)6\.0 MiB \(60%\).*HashMap\.put.*Desk.java:22")
        self.assertIn("seen.put", self.text(".line[aria-current]"))

    def test_the_source_has_bytes_in_its_margin(self):
        self.browser.open(self.desk, "#view=source&file=office/Desk.java")
        self.assertEqual(self.browser.texts("[data-line='13'].costly .margin > *"), ["6.0 MiB", "6.0 MiB"])
        self.assertEqual(self.browser.texts("[data-line='22']:not(.costly) .margin > *"), ["", "6.0 MiB"])
        self.browser.wait_for("[data-line='22'] .margin").click()
        self.browser.wait_for("#line-cost a").click()
        self.browser.wait_for("[data-line='13'][aria-current]")

    def test_without_a_profile_the_margin_has_the_estimate_of_explain(self):
        self.browser.open(self.shop, "#view=source&file=com/acme/Checkout.java&line=7")
        answer = json.loads(run(JESCAPE, "explain", SHOP_JAR, "Checkout.java:7", "--no-config", "--format", "json"))
        self.assertEqual(self.text("#line-cost p"), f"Estimate: about {answer['lines'][0]['total_bytes']} B a call.")
        self.assertEqual(self.text(".line[aria-current] .margin"), "24 B")

    def test_classes_with_no_lines_have_a_cost_for_each_method(self):
        run(JAVAC, "-g:none", "-d", self.folder / "bare", *DESK.rglob("*.java"))
        self.browser.open(self.report("bare", self.folder / "bare", *self.profiled[1:]))
        self.browser.all(".to-fix li p:first-child a")[1].click()
        self.assertIn("Desk.label", self.browser.wait_for("#panel").text)
        self.assertIn("3.0 MiB", self.text("#line-cost"))

    def test_the_flame_graph_has_widths_by_bytes_and_colours_by_fate(self):
        def frame(name):
            return self.browser.wait_for(f".flame a[title^='{name}']")

        def share(name):
            return self.browser.driver.execute_script(
                "return arguments[0].offsetWidth / arguments[0].parentNode.offsetWidth", frame(name))

        self.browser.open(self.desk, "#view=flame")
        self.assertAlmostEqual(share("Desk.remember:13"), 0.6, 2)
        self.assertCountEqual(self.browser.texts(".flame .type.fate-stack"), ["ArrayList", "long[]"])
        self.assertIn("HashMap$Node", self.browser.texts(".flame .type.fate-heap"))
        frame("Desk.remember:13").click()
        self.browser.wait_for(".flame .faded")
        self.assertAlmostEqual(share("Desk.remember:13"), 1, 2)
        self.assertEqual(self.browser.texts("#frame a"), ["Desk.java:13"])

        self.browser.open(self.desk, "#view=flame&fate=stack")
        self.assertLessEqual({"all", "Desk.serve:24", "Tally.sum:7", "long[]"}, set(self.browser.texts(".flame a")))
        self.assertNotIn("Desk.remember:13", self.browser.texts(".flame a"))
        self.browser.wait_for("#search").send_keys("tally")
        self.assertEqual(self.browser.texts(".flame a:not(.faded)"), ["Tally.sum:7"])

    def test_markup_in_a_frame_stays_text(self):
        stacks = self.folder / "markup.txt"
        stacks.write_text(f"office/Desk.remember:13_[j];{MARKUP}.get_[j];long[]_[i] 4096\n")
        page = self.report("frames", self.folder / "desk", "--profile", stacks, "--sample-bytes", "1")
        for link in ["view=overview", "view=sites", "view=flame", "view=source&file=office/Desk.java&line=13"]:
            self.browser.open(page, f"#{link}")
            self.assertIn("<img src=x onerror=alert", self.text())
            self.assertEqual(self.browser.all("img"), [])

    def test_the_overview_says_what_the_report_lacks(self):
        def notices(*arguments):
            self.browser.open(self.report("lacking", *arguments))
            return " ".join(self.browser.texts(".notice p"))

        self.assertEqual(notices(*self.profiled, "--source", DESK), "")
        self.assertRegex(notices(SHOP_JAR), "No profile.*No source")
        self.assertRegex(notices(*self.profiled, "--source", SHOP_SOURCES), "Source is missing: office/Desk.java")
        self.assertIn("another program", notices(SHOP_JAR, *self.profiled[1:]))
        self.assertRegex(notices(*self.profiled, "--class", "Tally"), "filtered.*--class Tally")
        self.assertEqual(self.browser.texts(".to-fix .amount"), ["1.0 MiB"])


class Navigation(PageTest):
    def test_a_package_has_those_below_it(self):
        self.assertIn("Tally.java:7", self.places(self.desk, "package=office"))
        self.assertEqual({place[:4] for place in self.places(self.desk, "package=office&subpackages=no")}, {"Desk"})
        self.assertEqual(self.places(self.shop, "package=com"), self.places(self.shop, ""))

    def test_search_finds_places_and_full_names(self):
        for word in ["Checkout.java:7", "src/com/acme/Checkout.java:7", "com.acme.Order+total"]:
            self.assertEqual(self.places(self.shop, f"search={word}"), ["Checkout.java:7"], word)
        self.assertEqual(self.places(self.shop, "search=Checkout.java:1"), [])
        self.assertEqual(self.places(self.desk, "search=java.util.HashMap$Node"), ["Desk.java:13"])

    def test_an_unknown_value_in_a_link_is_named_and_ignored(self):
        everything = self.places(self.shop, "")
        for name in ["verdict", "fate", "reason", "kind", "package", "sort", "loops"]:
            self.assertEqual(self.places(self.shop, f"{name}=bogus"), everything)
            self.assertIn(f"no {name} “bogus”", self.text(".notice"))
        for link in ["view=bogus", "view=flame&zoom=bogus", "view=source&file=office/Desk.java&line=bogus"]:
            self.browser.open(self.desk, f"#{link}")
            self.assertIn("“bogus”", self.text(".notice"))

    def test_back_returns_to_where_the_reader_was(self):
        self.browser.resize(DESKTOP[0], 450)
        self.addCleanup(self.browser.resize, *DESKTOP)
        self.browser.open(self.shop, "#view=sites")
        self.browser.wait_for("[data-sort=where]").click()
        link = self.browser.all(f"{ROWS} a")[-1]
        offset = self.browser.driver.execute_script("arguments[0].scrollIntoView(); return scrollY", link)
        self.assertGreater(offset, 100)
        link.click()
        self.browser.wait_for("#panel")
        self.browser.driver.back()
        self.browser.wait_for("#status")
        self.assertEqual(self.evaluate("scrollY"), offset)

    def test_the_method_column_has_room(self):
        self.browser.open(self.desk, "#view=sites")
        self.assertGreater(self.evaluate("document.querySelector('td.method').offsetWidth"), 200)

    def test_on_a_phone_all_fits_and_a_step_keeps_its_line_in_sight(self):
        self.browser.resize(*PHONE)
        self.addCleanup(self.browser.resize, *DESKTOP)
        for view in ["overview", "sites", "source", "flame", "heap"]:
            self.browser.open(self.desk, f"#view={view}")
            self.assertEqual(self.evaluate("innerWidth"), PHONE[0])
            too_wide = "[...document.querySelectorAll('html, .card')].filter((e) => e.scrollWidth > e.clientWidth)"
            self.assertEqual(self.evaluate(too_wide), [], view)
        self.browser.open(self.shop, "#view=source&file=com/acme/Checkout.java")
        self.browser.wait_for("[data-line='7'] a.badge").click()
        self.browser.wait_for("#step-2").click()
        self.browser.wait_for("#step-2[aria-current]")
        for selector in [".line[aria-current]", "#step-2"]:
            is_in_sight = """(() => {{
                const element = document.querySelector("{}"), box = element.getBoundingClientRect();
                return element.contains(document.elementFromPoint(box.left + 2, (box.top + box.bottom) / 2));
            }})()"""
            self.assertTrue(self.evaluate(is_in_sight.format(selector)), selector)


class Sites(PageTest):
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
        colour = "getComputedStyle(document.body).backgroundColor"
        before = self.evaluate(colour)
        self.browser.wait_for("#theme").click()
        self.assertNotEqual(self.evaluate(colour), before)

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
        self.assertEqual(self.browser.texts("dt"),
                         ["No escape analysis", "HotSpot", "Ideal stack allocation", "Recorded"])
        # So short a run's samples can all fall on one line, so the figures are those of this recording.
        heap = run(JESCAPE, "heap", SHOP_JAR, "--profile", recording, "--no-config")
        saved = re.findall(r"^  (?:scalar replacement|stack allocation) \(.*?\) +(\S+ \w*B)", heap, re.MULTILINE)
        self.assertEqual(len(saved), 2)
        headings = "Scalar replacement (C2 does it)Stack allocation (C2 has none)"
        self.assertIn(headings + "Bytes" + "".join(saved), self.text())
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
    unittest.main(argv=sys.argv[:1] + sys.argv[5:])
