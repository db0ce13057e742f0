#!/usr/bin/python3
"""Times a report in headless Chromium: opening it, and each kind of step in it, up to the next painted frame.

Usage: page_speed.py REPORT.html
"""

import statistics
import sys
from collections import defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests" / "report"))
from browsers import Chromium  # noqa: E402

RUNS = 5
TIMED = """
const done = arguments[0];
const set = (id, value, event) => {
  const control = document.getElementById(id);
  control.value = value;
  control.dispatchEvent(new Event(event));
};
const follow = (link) => new Promise((shown) => {
  new MutationObserver(shown).observe(document.querySelector("main"), {childList: true});
  link.click();
});
const start = performance.now();
const finish = () => done(performance.now() - start);
Promise.resolve(STEP).then(() => requestAnimationFrame(() => setTimeout(finish)));
"""
STEPS = {
    "show the table": "follow(document.querySelector('[data-view=sites]'))",
    "search, first letter": "set('search', 's', 'input')",
    "search, a word": "set('search', 'string', 'input')",
    "filter by verdict": "set('verdict', 'ArgEscape', 'change')",
    "sort by method": "document.querySelector('[data-sort=method]').click()",
    "open a site": "follow(document.querySelector('tbody a'))",
}


def renderer_ms(browser: Chromium) -> float:
    """The CPU time of the page's process so far, which other load on the machine does not stretch."""
    browser.driver.execute_cdp_cmd("Performance.enable", {})
    metrics = browser.driver.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
    return 1000 * float(next(each["value"] for each in metrics if each["name"] == "ProcessTime"))


def main() -> None:
    page = Path(sys.argv[1])
    times: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for _ in range(RUNS):
        browser = Chromium()
        try:
            browser.open(page)
            times["open"].append((browser.driver.execute_script("return performance.now()"), renderer_ms(browser)))
            for name, step in STEPS.items():
                before = renderer_ms(browser)
                wall = browser.driver.execute_async_script(TIMED.replace("STEP", step))
                times[name].append((wall, renderer_ms(browser) - before))
        finally:
            browser.close()
    print(f"{page.name}: {page.stat().st_size / 1e6:.1f} MB; medians of {RUNS} runs, each in a new browser")
    print("wall ms   CPU ms")
    for name, samples in times.items():
        wall, cpu = map(statistics.median, zip(*samples))
        print(f"{wall:7.0f}  {cpu:7.0f}  {name}")


if __name__ == "__main__":
    main()
