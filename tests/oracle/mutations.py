#!/usr/bin/env python3
"""Shows that the generated programs catch a broken rule. Exits with 1 if one goes unnoticed.

It copies the tree, and for each mutation changes one line of the analysis, builds, and looks for a false claim.
"""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import generated
import recording
from toolchain import ROOT, run


class Mutation(NamedTuple):
    file: str
    right: str
    wrong: str


MUTATIONS = {
    "arraycopy copies nothing": Mutation("models/native_rows.cpp", "a2.[] = elements", "a0.[] = elements"),
    "clone has empty fields": Mutation("models/native_rows.cpp", "contents = a0.*", "contents = r.*"),
    "String.format calls no hashCode": Mutation("models/text_rows.cpp", "call java/lang/Object.hashCode()I e, ", ""),
    "handlers catch no exception of a callee": Mutation(
        "body/lowering.cpp", ".thrown = thrown()", ".thrown = none"),
    "true counts as false": Mutation("body/relevance.cpp", "*zero == *jumps ? 0 : 1", "*jumps ? 0 : 1"),
    "a field holds only its first class": Mutation(
        "classes/class_flow.cpp", "classes_.insert(&type);", "if (classes_.empty()) classes_.insert(&type);"),
    "a pending call loses its arguments": Mutation(
        "solver/solver_dispatch.cpp", "std::size_t index = 1; index < call.arguments.size()",
        "std::size_t index = 2; index < call.arguments.size()"),
    "a chain of loads ends at its first node": Mutation(
        "solver/graph_fields.cpp", "nodes_[base].children.push(memory_, {&field, child});",
        "if (child != base) nodes_[base].children.push(memory_, {&field, child});"),
    "a summary drops what its exceptions hold": Mutation(
        "summary/summary_graph.cpp", "if (!leads_to_kept(node)) continue;", "if (leads_to_kept(node)) continue;"),
    "a value is null on either edge of its test": Mutation(
        "body/lowering.cpp", "block.successors[*jumps ? 0 : 1] == to && block.successors[*jumps ? 1 : 0] != to",
        "block.successors[*jumps ? 1 : 0] == to"),
    "an overwrite in a loop counts for all turns": Mutation(
        "solver/overwrites.cpp", "!may_run_twice(function, function[made_at].block)", "true"),
    "an exception's constructor keeps nothing": Mutation(
        "body/throwers.cpp", "return stays_unknown(function, exception, 0);", "return true;"),
    "a lock on a returned object is elidable": Mutation(
        "verdicts/verdicts.cpp", "Fresh && verdict_of(node) == Verdict::NoEscape",
        "Fresh && verdict_of(node) != Verdict::GlobalEscape"),
    "a caught exception still ends the caller": Mutation(
        "solver/solver.cpp", ".is_recovered = solution_.is_recovered(call.op)", ".is_recovered = false"),
    "a captor ignores an object that is published": Mutation(
        "verdicts/captors.cpp", "arrival.worst == Verdict::NoEscape && is_accounted_for(call)",
        "arrival.worst == Verdict::NoEscape"),
    "a path moves on to the holder of a detour": Mutation(
        "paths/trace.cpp", "step.is_detour = part.is_detour;", "step.is_detour = false;"),
    "any condition may go either way": Mutation(
        "paths/conditions.h", "return inputs != 0 && !is_settled;", "return true;"),
}


def copy_tree(copy: Path) -> None:
    listing = subprocess.run(["git", "ls-files", "-z"], cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout
    for name in filter(None, listing.split("\0")):
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, copy / name)
    run("cmake", "-S", copy, "--preset", "release", "--log-level=WARNING", "-DJESCAPE_TESTS=OFF")


def count_faults(copy: Path, recordings: list[Path], worlds: list[str]) -> int:
    run("cmake", "--build", copy / "build", "--target", "jescape", "--", "--quiet")
    scores: dict[str, recording.Score] = {}
    for folder in recordings:
        recording.judge(copy / "build/jescape", folder, worlds, scores)
    return sum(len(score.all_faults()) for score in scores.values())


def main() -> int:
    parser = recording.argument_parser(__doc__, takes_jescape=False)
    parser.add_argument("--programs", type=int, default=200, help="how many (default: %(default)s)")
    parser.add_argument("--only", action="append", choices=MUTATIONS, metavar="RULE", help="default: all")
    args = parser.parse_args()

    recordings = list(generated.recordings(args.work, "javac", 0, args.programs))
    copy = args.work / "mutant"
    copy_tree(copy)
    if count_faults(copy, recordings, args.worlds):
        raise SystemExit("there are faults before any mutation")
    print(f"\n| broken rule | false claims in {args.programs} programs |\n| --- | --- |", flush=True)
    all_caught = True
    for name in args.only or MUTATIONS:
        mutation = MUTATIONS[name]
        file = copy / "analysis" / mutation.file
        source = file.read_text()
        if mutation.right not in source:
            raise SystemExit(f"analysis/{mutation.file} no longer has `{mutation.right}`: update this mutation")
        file.write_text(source.replace(mutation.right, mutation.wrong, 1))
        faults = count_faults(copy, recordings, args.worlds)
        file.write_text(source)
        print(f"| {name} | {faults} |", flush=True)
        all_caught &= faults > 0
    return 0 if all_caught else 1


if __name__ == "__main__":
    sys.exit(main())
