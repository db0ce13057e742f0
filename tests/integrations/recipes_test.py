"""The commands of docs/gate-ci.md, on modules that depend on each other."""

import os
import re

from shop import AUDIT, CHECKOUT, CHECKOUT_JAVA, EXECUTABLE, REGRESSION, ShopTest, block_of

PAGE = (CHECKOUT / "docs/gate-ci.md").read_text()


class Recipes(ShopTest):
    def test_the_action_builds_several_modules_with_their_libraries(self):
        build = re.search(r"build: (.*)", PAGE)[1]
        self.assertIn(build, block_of("README.md", "yaml"))
        self.regress()
        result = self.run_command(
            CHECKOUT / "integrations/action/gate", GATE_BUILD=build, GATE_BASE="origin/main",
            GATE_JESCAPE=EXECUTABLE, RUNNER_TEMP=self.home)
        log = self.fails(result, f"::error file={CHECKOUT_JAVA},line=12,", f"::error file={AUDIT},line=10,")
        self.assertNotIn("missing", log)

    def test_gitlab_blames_a_merged_result_for_the_change_alone(self):
        self.addCleanup(self.shell, "git reset -q --hard origin/main")
        self.regress()
        self.shell("git commit -qam 'A regression that the target has gained since the change left it'")
        self.passes(self.gitlab(target=self.shell("git rev-parse HEAD")), "passed: ")
        self.fails(self.gitlab(target=""), *REGRESSION)

    def gitlab(self, target):
        script = re.findall(r"^    - (.*)", re.search(r"  script:\n(.*?)  artifacts", PAGE, re.S)[1], re.M)
        return self.run_command(
            "bash", "-eo", "pipefail", "-c", "\n".join(script), TMPDIR=self.home,
            PATH=f"{EXECUTABLE.parent}:{os.environ['PATH']}", CI_MERGE_REQUEST_TARGET_BRANCH_SHA=target,
            CI_MERGE_REQUEST_DIFF_BASE_SHA=self.shell("git rev-parse origin/main"))
