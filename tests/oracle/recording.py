"""What a run on the JVM showed, and its comparison with the verdicts of a scan.

A recording is a folder with `observed.tsv`, and `scans.json`, which gives the arguments of the scan in each world.
It does not depend on jescape, so one recording can judge many builds.
"""

import argparse
import json
import subprocess
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterable, NamedTuple

from claims import Evidence, Json, Tally
from toolchain import ROOT, Argument

WORLDS = ("open", "closed")
VERDICTS = ("NoEscape", "ArgEscape", "GlobalEscape")
# A scan lists only the calls that return a new object of known code, and the locks that it knows to be taken.
OPTIONAL_KINDS = ("call", "lock")
# Of the sites that were never seen to escape, so that "everything escapes" does not pass.
LEAST_PROVED = 0.6


class Place(NamedTuple):
    owner: str
    method: str
    descriptor: str
    bci: int
    is_lock: bool


class Observation(NamedTuple):
    place: Place
    kind: str
    fate: str


class Claim(NamedTuple):
    verdict: str
    detail: str


@dataclass
class Score:
    """`pairs` counts sites by (fate seen, verdict), and `locks` by (never escaped, elidable)."""

    pairs: Counter[tuple[str, str]] = field(default_factory=Counter)
    locks: Counter[tuple[bool, bool]] = field(default_factory=Counter)
    kinds: Counter[str] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)
    claims: Tally = field(default_factory=Tally)
    least_proved: float = LEAST_PROVED
    fewest_for_a_share: int = 0

    def all_faults(self) -> list[str]:
        proved, possible = self.pairs["NoEscape", "NoEscape"], self.seen_as("NoEscape")
        is_weak = possible >= self.fewest_for_a_share and proved < self.least_proved * possible
        weak = [f"IMPRECISE: {proved} of {possible} sites proved"] if is_weak else []
        return [*self.faults, *self.claims.faults, *self.claims.excess_doubts(), *weak]

    def add(self, seen: Observation, claim: Claim | None) -> None:
        where = "{}#{}{} @{}".format(*seen.place)
        if claim is None:
            if seen.kind not in OPTIONAL_KINDS:
                self.faults.append(f"MISSING {where} {seen.kind}")
            return
        self.kinds[seen.kind] += 1
        if seen.place.is_lock:
            self.locks[seen.fate == "NoEscape", claim.verdict == "NoEscape"] += 1
        else:
            self.pairs[seen.fate, claim.verdict] += 1
        if VERDICTS.index(claim.verdict) < VERDICTS.index(seen.fate):
            self.faults.append(f"UNSOUND {where} {seen.kind} {claim.detail}: {claim.verdict}, but seen as {seen.fate}")

    def seen_as(self, fate: str) -> int:
        return sum(self.pairs[fate, verdict] for verdict in VERDICTS)


def argument_parser(description: str | None, takes_jescape: bool = True) -> argparse.ArgumentParser:
    def absolute(path: str) -> Path:
        return Path(path).resolve()

    parser = argparse.ArgumentParser(description=description)
    if takes_jescape:
        parser.add_argument("jescape", type=absolute)
    parser.add_argument("--worlds", nargs="+", choices=WORLDS, default=WORLDS)
    parser.add_argument("--work", type=absolute, default=ROOT / "build/oracle", help="keeps the recordings")
    return parser


def describe_scans(folder: Path, scans: dict[str, list[Argument]]) -> None:
    """Written last, so that it marks a recording as complete. Relative paths start at the folder."""
    (folder / "scans.json").write_text(json.dumps(scans, default=str))


def is_complete(folder: Path) -> bool:
    return (folder / "scans.json").exists()


def observations(folder: Path) -> Iterable[Observation]:
    for row in (folder / "observed.tsv").read_text(encoding="utf-8").splitlines()[1:]:
        owner, method, descriptor, bci, kind, _, fate = row.split("\t")
        yield Observation(Place(owner, method, descriptor, int(bci), kind == "lock"), kind, fate)


def scan(jescape: Path, folder: Path, arguments: list[str]) -> Json:
    done = subprocess.run([jescape, "scan", *arguments, "--format", "json"], cwd=folder, capture_output=True)
    if done.returncode:
        raise SystemExit(f"in {folder}, `jescape scan {' '.join(arguments)}` ended with status {done.returncode}\n"
                         + done.stderr.decode(errors="replace"))
    report: Json = json.loads(done.stdout)
    return report


def claims_in(report: Json) -> dict[Place, Claim]:
    claims = {}
    for entry in report["sites"] + report["locks"]:
        is_lock = "elidable" in entry
        verdict = ("NoEscape" if entry["elidable"] else "GlobalEscape") if is_lock else entry["verdict"]
        place = Place(entry["class"], entry["method"], entry["descriptor"], entry["bci"], is_lock)
        claims[place] = Claim(verdict, f"{entry.get('type', 'monitor')} ({entry['file']}:{entry['line']})")
    return claims


def judge(jescape: Path, folder: Path, worlds: Iterable[str], scores: dict[str, Score]) -> None:
    """Adds the recording to the score of each of these worlds that it can judge."""
    seen = list(observations(folder))
    evidence = Evidence(folder) if (folder / "moves.tsv").exists() else None
    for world, arguments in json.loads((folder / "scans.json").read_text()).items():
        if world not in worlds:
            continue
        scanned = scan(jescape, folder, [*arguments, "--paths"] if evidence else arguments)
        claims = claims_in(scanned)
        score = scores.setdefault(world, Score())
        for site in scanned["sites"] if evidence else ():
            evidence.check(site, score.claims)
        for observation in seen:
            # The clients of generated programs are outside the open world.
            if world == "closed" or not observation.place.owner.startswith("client."):
                score.add(observation, claims.get(observation.place))


def report(scores: dict[str, Score]) -> bool:
    """Prints each fault and a Markdown table. True if there was something to judge and no fault."""
    for name, score in scores.items():
        for fault in score.all_faults():
            print(f"{name}: {fault}")
    print("\n| | sites run | " + " | ".join(f"seen as {fate} (exact verdict)" for fate in VERDICTS)
          + " | locks run (elidable) | faults |\n|" + " --- |" * 7)
    for name, score in scores.items():
        fates = [f"{score.seen_as(fate):,} ({score.pairs[fate, fate] / score.seen_as(fate):.0%})"
                 if score.seen_as(fate) else "-" for fate in VERDICTS]
        print(f"| {name} | {score.pairs.total():,} | {' | '.join(fates)} | {score.locks.total():,}"
              f" ({score.locks[True, True] + score.locks[False, True]:,}) | {len(score.all_faults())} |")
    kinds = sum((score.kinds for score in scores.values()), Counter[str]())
    print("\nCompared, by kind: " + ", ".join(f"{kind} {count:,}" for kind, count in kinds.most_common()))
    for name, score in scores.items():
        if score.claims.checked:
            print(f"Claims checked, {name} (doubted): " + ", ".join(
                f"{kind} {count:,} ({len(score.claims.doubts[kind]):,})"
                for kind, count in sorted(score.claims.checked.items())))
    return bool(scores) and all(score.pairs and not score.all_faults() for score in scores.values())
