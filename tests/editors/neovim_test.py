"""Neovim, set up with the lines of docs/editors.md. scripts/check-editors runs this."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from client import poll
from till_project import LEAK, ROOT, TillProject

HINTS = """vim.tbl_map(function(each) return {each.inlay_hint.position.line, each.inlay_hint.label} end,
  vim.lsp.inlay_hint.get({bufnr = 0}))"""
# What is drawn beside and above the text, with its line and its column in bytes.
DRAWN = """vim.iter(vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, {details = true})):map(function(mark)
  return {mark[2], mark[3], vim.inspect({mark[4].virt_text, mark[4].virt_lines})} end):totable()"""
FLOATING = """vim.iter(vim.api.nvim_list_wins())
  :filter(function(window) return vim.api.nvim_win_get_config(window).relative ~= "" end)
  :map(function(window) return vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true) end)
  :flatten():join("\\n")"""


class Neovim(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        home = Path(scratch.name)
        self.project = TillProject(home / "the till")
        self.project.till.write_bytes(self.project.till.read_bytes().replace(b"\n", b"\r\n"))
        self.project.build()
        (home / "init.lua").write_text(re.search(r"```lua\n(.*?)```", (ROOT / "docs/editors.md").read_text(), re.S)[1])
        self.socket = home / "socket"
        self.environment = os.environ | {f"XDG_{kind}_HOME": str(home) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
        editor = subprocess.Popen(["nvim", "--headless", "-n", "-u", home / "init.lua", "--listen", self.socket,
                                   self.project.till], env=self.environment, stdin=subprocess.DEVNULL,
                                  stderr=subprocess.DEVNULL)
        self.addCleanup(editor.wait)
        self.addCleanup(editor.terminate)
        poll(self.socket.exists)

    def remote(self, *arguments):
        return subprocess.run(["nvim", "--headless", "--server", self.socket, *arguments], env=self.environment,
                              stdin=subprocess.DEVNULL, check=True, capture_output=True, text=True).stdout

    def type(self, keys):
        self.remote("--remote-send", keys)

    def value_of(self, lua):
        return json.loads(self.remote("--remote-expr", f"luaeval({json.dumps(f'vim.json.encode({lua})')})"))

    def hints(self):
        return dict(self.value_of(HINTS))

    def drawn(self, text):
        self.type("<Cmd>redraw!<CR>")
        return [(line, column) for line, column, content in self.value_of(DRAWN) if text in content]

    def test_open_hint_hover_edit_rebuild_and_a_broken_promise(self):
        line = self.project.line
        sale, draft, shares, receipt = map(line, ("var sale", "Sale draft", "int[] shares", "String.format"))
        before = poll(self.hints)
        self.assertEqual(set(before), {sale, shares, receipt})
        self.assertEqual(before[sale], "heap 16 B [static-field]")
        poll(lambda: self.drawn("does not allocate"))
        self.type("G")
        self.assertEqual(poll(lambda: self.drawn("[format]")),
                         [(receipt, len(self.project.till.read_bytes().splitlines()[receipt]))])

        self.type(f"{sale + 1}GK")
        self.assertIn("reaches `Journal.last`", poll(lambda: self.value_of(FLOATING)))

        self.type(f"{shares + 1}G:s/days/100/<CR>ggO// A new line.<Esc>")
        poll(lambda: self.hints() == {sale + 1: before[sale], receipt + 1: before[receipt]})

        self.type(":write<CR>")
        poll(lambda: "int[100]" in self.project.till.read_text())
        self.project.build()
        poll(lambda: "416 B" in self.hints().get(shares + 1, ""))
        self.assertEqual(self.value_of("vim.diagnostic.get()"), [])

        self.project.edit(self.project.journal, *LEAK)
        self.project.build()
        (problem,) = poll(lambda: self.value_of("vim.diagnostic.get()"))
        self.assertEqual(problem["lnum"], draft + 1)
        self.assertIn("is marked @NoEscape but reaches `Journal.last`", problem["message"])
        self.assertEqual(len(problem["user_data"]["lsp"]["relatedInformation"]), 3)
        poll(lambda: self.hints().get(draft + 1) == before[sale])
