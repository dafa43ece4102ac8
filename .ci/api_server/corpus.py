"""The distinct objects that a corpus of charts renders."""
import json
import re
import subprocess
from pathlib import Path

import yaml
from server import Candidate, Head, Server

IS_CRD = re.compile(r"""(^|[{,] ?)"?kind"?: ["']?CustomResourceDefinition""", re.MULTILINE)


def rendered(render: str, index: Path, every: int) -> dict[str, str]:
    """Each distinct document, with the name of the first render that has it."""
    documents: dict[str, str] = {}
    for case in json.loads(index.read_text())[::every]:
        command = [str(Path(render).resolve()), "template", "r", case["chart"], *case["args"], "--include-crds", "--seed", "1"]
        done = subprocess.run(command, cwd=index.parent, capture_output=True, text=True, check=False)
        for document in re.split(r"^---.*\n", done.stdout, flags=re.MULTILINE):
            source = re.match(r"# Source: (.*)\n", document)
            documents.setdefault(document[source.end() if source else 0 :].rstrip("\n"), f"{case['id']} {source and source[1]}")
    return documents


def head_of(text: str) -> Head | None:
    """Reads only the first two levels: the rest is long, and may not even be YAML."""
    lines = re.findall(r"^(?:apiVersion|kind|metadata) *:.*|^ {1,4}namespace:.*", text.split("\nspec:")[0], re.MULTILINE)
    values = {key.strip(): value.split(" #")[0].strip(" \r\"'") for key, _, value in (it.partition(":") for it in reversed(lines))}
    if "kind" not in values or "apiVersion" not in values:
        document = yaml.load(text, yaml.CBaseLoader)
        return Head.of(document) if document else None
    return Head(values["apiVersion"], values["kind"], values.get("namespace", ""))


def prepare(server: Server, render: str, index: Path, every: int) -> tuple[list[str], list[Candidate]]:
    """Installs the namespaces and one CRD for each custom kind. Returns those CRDs and the objects to try."""
    heads = ((name, head_of(text), text) for text, name in rendered(render, index, every).items())
    objects = [Candidate(name, head, text) for name, head, text in heads if head and not head.kind.endswith("List")]
    # A conversion webhook would have nobody to call.
    crds = [text for _, head, text in objects if head.api_version == "apiextensions.k8s.io/v1" and "strategy: Webhook" not in text]
    chosen = set()
    for group, kind in {(head.group, head.kind) for _, head, _ in objects if "." in head.group}:
        defining = [text for text in crds if f"\n  group: {group}\n" in text and f"\n    kind: {kind}\n" in text]
        if defining:
            chosen.add(max(defining, key=len))
    server.install(sorted(chosen), {head.namespace for _, head, _ in objects})
    return sorted(chosen), objects
