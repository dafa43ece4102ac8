"""Compares `render check` with a real API server. Run it from the repository's root, under `control-plane`.

  compare.py [--every N] [--record FILE]   changed copies of the objects in testdata/objects
  compare.py --corpus INDEX                also every distinct object that the charts of a corpus render

It fails on any false error, or if fewer than 95% of the server's refusals are caught.
"""
import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import corpus
import mutants
from server import Candidate, Json, Server, Verdict

# These objects pass the dry run of a create, and fail later.
LATER_REFUSALS = {"install-fails", "pods-refused"}


@dataclass(frozen=True)
class Case:
    name: str
    text: str
    verdict: Verdict


def judged(server: Server, objects: Iterable[Candidate]) -> list[Case]:
    verdicts = ((name, text, server.judge(head, text)) for name, head, text in objects)
    return [Case(name, text, verdict) for name, text, verdict in verdicts if verdict]


def first_errors(render: str, minor: int, crds: list[str], cases: list[Case]) -> dict[int, Json]:
    """Our first error for each case that has one, by the case's position."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "crds").write_text("\n---\n".join(crds))
        command = [str(Path(render).resolve()), "check", "--crds", "crds", "--kube-version", f"1.{minor}.0", "--output", "json"]
        # The server gets each object by itself, so no rule among them judges the others.
        command += ["--allow", "pod-security,limit-range,resource-quota,policy-denied"]
        for position, case in enumerate(cases):
            Path(folder, str(position)).write_text(case.text)
            command.append(f"--manifests={position}")
        done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=False)
    errors = [it for it in json.loads(done.stdout)["diagnostics"] if it["severity"] == "error" and it["code"] not in LATER_REFUSALS]
    return {int(error["file"]): error for error in reversed(errors) if error["file"] != "crds"}


def compare(render: str, minor: int, crds: list[str], cases: list[Case]) -> tuple[bool, list[Case]]:
    """Prints the disagreements and the totals. Returns whether that is good enough, and the agreed cases."""
    # A CRD among the cases must not define the kinds of the others.
    agreed, false_errors = [], 0
    for is_crd in (False, True):
        batch = [case for case in cases if bool(corpus.IS_CRD.search(case.text)) == is_crd]
        errors = first_errors(render, minor, crds, batch) if batch else {}
        for position, case in enumerate(batch):
            if case.verdict.valid != (position in errors):
                agreed.append(case)
            elif case.verdict.valid:
                false_errors += 1
                print(f"FALSE  {case.name}: {errors[position]['message']}")
            else:
                print(f"MISSED {case.name}: {case.verdict.message[:300]}")
    refused, caught = (sum(not case.verdict.valid for case in group) for group in (cases, agreed))
    print(f"{len(cases)} objects; {false_errors} false errors; {caught} of {refused} refusals caught")
    return false_errors == 0 and refused > 0 and caught >= 0.95 * refused, agreed


def one_of_each(cases: list[Case]) -> Iterator[Case]:
    """Every probe, and one mutant for each reason that the server gives."""
    seen = set()
    for case in cases:
        reason = re.sub(r'"(\\.|[^"])*"|\{.*\}|-?\d+', "", case.verdict.message.partition("is invalid: ")[2]).split(", ")[0]
        field, _, complaint = reason.partition(": ")
        reason = re.sub(r"\[.*?\]", "", field).rpartition(".")[2] + complaint[:30]
        if " = " not in case.name or reason not in seen:
            seen.add(reason)
            yield case


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpus", type=Path, metavar="INDEX")
    parser.add_argument("--render", default="target/release/render")
    parser.add_argument("--every", type=int, default=1, help="try only one mutant, and one render, in so many")
    parser.add_argument("--record", type=Path, help="write agreed mutants for `cargo test`")
    options = parser.parse_args()

    server = Server()
    crds, objects = mutants.prepare(server)
    passed, agreed = compare(options.render, server.minor, crds, judged(server, objects[:: options.every]))
    if options.record:
        records = ({"id": it.name, "manifest": it.text, "valid": it.verdict.valid, "server": it.verdict.message[:400]}
                   for it in one_of_each(agreed))
        options.record.write_text("".join(json.dumps(record) + "\n" for record in records))
    if options.corpus:
        crds, objects = corpus.prepare(server, options.render, options.corpus, options.every)
        passed &= compare(options.render, server.minor, crds, judged(server, objects))[0]
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
