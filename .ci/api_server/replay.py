"""Replays a seeded sample of what `render check --explore` found, with Helm and a real API server.

A finding is confirmed if Helm fails, or the server refuses the object, with its flags and not
in the same words without them. Whether its values are plausible is for a reader to say.
"""
import argparse
import json
import random
import re
import shlex
import subprocess
import sys
from pathlib import Path

from compare import LATER_REFUSALS
from corpus import IS_CRD, head_of
from server import Json, Server


def complaints(server: Server, helm: str, chart: str, flags: list[str], finding: Json) -> set[str]:
    """What Helm says if it fails, and otherwise what the server says of the objects of the finding's kind."""
    command = [helm, "template", "r", chart, "--kube-version", f"1.{server.minor}.0", "--include-crds", *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        error = done.stderr.partition("Error: ")[2].strip()
        is_refusal = error.startswith(("execution error", "values don't meet"))
        return {error} if "object" not in finding and not is_refusal else set()
    kind = finding.get("object", "").partition("/")[0]
    documents = re.split(r"^---.*\n", done.stdout, flags=re.MULTILINE)
    objects = [(head, text) for text in documents if (head := head_of(text)) and head.kind == kind]
    crds = [text for text in documents if IS_CRD.search(text) and f" kind: {kind}\n" in text]
    namespaces = {head.namespace for head, _ in objects} - {"", "default"}
    if crds or namespaces:
        server.install(crds, namespaces)
    verdicts = (server.judge(head, text) for head, text in objects)
    return {verdict.message for verdict in verdicts if verdict and not verdict.valid}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", type=Path, help="what `cargo xtask explore --reports` wrote")
    parser.add_argument("--helm", required=True)
    parser.add_argument("--sample", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()

    lines = map(json.loads, arguments.reports.read_text().splitlines())
    findings = [(it["chart"], found) for it in lines for found in it["report"]["diagnostics"] if found.get("reproduce")]
    findings = [(chart, found) for chart, found in findings if found["code"] not in LATER_REFUSALS]
    sample = random.Random(arguments.seed).sample(findings, min(arguments.sample, len(findings)))
    server, confirmed = Server(), 0
    for chart, finding in sample:
        with_flags = complaints(server, arguments.helm, chart, finding["reproduce"], finding)
        without = complaints(server, arguments.helm, chart, [], finding)
        new = sorted(with_flags - without)
        confirmed += bool(new)
        print(f"{'confirmed' if new else 'NOT CONFIRMED'} {finding.get('file')}:{finding.get('line')} {finding['message']}")
        print(f"    {shlex.join(finding['reproduce'])}")
        print(*(f"    {' '.join(message.split()):.300}" for message in new), sep="\n")
    print(f"{confirmed} of {len(sample)} confirmed, from {len(findings)} findings")
    return 0 if sample and confirmed >= 0.9 * len(sample) else 1


if __name__ == "__main__":
    sys.exit(main())
