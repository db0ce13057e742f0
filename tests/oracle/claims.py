"""Checks what a scan says beside its verdicts (extents, captors and steps) against the tables of Evidence.java.

One run refutes `throw-only` or a captor. `some-paths` and a step say what may happen, which no run refutes, so those
that all runs contradict are doubts, and their share has a ceiling.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Iterable

Json = dict[str, Any]

# Fewer objects than this may all have escaped by chance.
ENOUGH_RETURNS = 12
MOST_DOUBTED = {"some-paths": 0.05, "step": 0.01}
# A smaller sample tells too little of a share.
ENOUGH_CLAIMS = 100
HOLDER = re.compile(r"the `?([^` ]+)`? is ")


@dataclass
class Tally:
    checked: Counter[str] = field(default_factory=Counter)
    doubts: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    faults: list[str] = field(default_factory=list)

    def excess_doubts(self) -> Iterable[str]:
        for kind, share in MOST_DOUBTED.items():
            if len(self.doubts[kind]) > share * max(self.checked[kind], ENOUGH_CLAIMS):
                yield from (f"DOUBTED {doubt}" for doubt in self.doubts[kind])


def place_key(place: Json) -> str:
    return f"{place['class']}#{place['method']}{place['descriptor']}@{place['bci']}"


def rows(file: Path) -> Iterable[list[str]]:
    return (line.split("\t") for line in file.read_text(encoding="utf-8").splitlines())


class Evidence:
    def __init__(self, folder: Path) -> None:
        self.returns = {site: (int(dead), int(alive)) for site, dead, alive in rows(folder / "returns.tsv")}
        self.survivals = {(site, call) for site, call in rows(folder / "survivals.tsv")}
        self.moves: dict[tuple[str, str], set[str]] = defaultdict(set)
        for site, operand, nouns in rows(folder / "moves.tsv"):
            self.moves[site, operand].update(nouns.split())

    def check(self, site: Json, tally: Tally) -> None:
        key = f"{place_key(site)}:{site['kind']}"
        if key not in self.returns:
            return
        where = f"{key} ({site['file']}:{site['line']})"
        self.check_extent(site["extent"], *self.returns[key], where, tally)
        for call in site["captured_by"]:
            tally.checked["captor"] += 1
            if (key, place_key(call) + ":invoke") in self.survivals:
                tally.faults.append(f"FALSE CAPTOR {where}: it outlived {place_key(call)}")
        if site["guess"] is None:
            places = [place_key(step) for step in site["path"]]
            for index, step in enumerate(site["path"]):
                # A step that tells what a holder is kept by has no instruction, and repeats an earlier place.
                if step["argument"] is not None or places[index] not in places[:index]:
                    self.check_step(key, step, where, tally)

    @staticmethod
    def check_extent(extent: str | None, dead: int, alive: int, where: str, tally: Tally) -> None:
        if extent == "throw-only":
            tally.checked[extent] += 1
            if alive:
                tally.faults.append(f"FALSE EXTENT {where}: throw-only, but it outlived a return")
        elif extent == "some-paths" and dead + alive >= ENOUGH_RETURNS:
            tally.checked[extent] += 1
            if not dead:
                tally.doubts[extent].append(f"{where}: some-paths, but it outlived all {alive} returns")

    def check_step(self, key: str, step: Json, where: str, tally: Tally) -> None:
        if step["step"] in ("allocated", "held", "held-by-argument"):
            return
        operand = "value" if step["argument"] is None else step["argument"]
        seen = self.moves.get((key, f"{place_key(step)}:{operand}"))
        if not seen:
            return
        holder = HOLDER.match(step["text"]) if step["subject"] == "holder" else None
        tally.checked["step"] += 1
        if (holder[1] if holder else "itself") not in seen:
            tally.doubts["step"].append(f"{where}: `{step['text']}` at line {step['line']} moved {sorted(seen)}")
