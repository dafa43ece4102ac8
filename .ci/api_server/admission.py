"""Compares `render check --cluster` with a real API server's admission. Run it under `control-plane`.

  admission.py [--every N] [--record] FILE...

A FILE.jsonl has cases: a `cluster` and a `manifest`, whether that is `valid`, and whether the server `warns`.
A FILE.tsv has a verdict and an expression on each line, about the object in testdata/admission/subject.yaml.
--record writes the server's answers into the files. It fails on any disagreement that `render` does not note.

Each case calls its namespace `shop`, and has that word in every name outside a namespace. Here it gets a number,
so that all cases can share one server. No controller runs: pods and claims are made of their templates.
"""
import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import yaml
from server import Json, Server

SUBJECT = Path("testdata/admission/subject.yaml")
# A default class serves every namespace.
CLUSTER_WIDE = ("globalDefault", "is-default-class")
NOT_READY = ("not yet synced", "failed to find resource referenced", "not yet ready")


def create(server: Server, document: Json, query: str = "") -> tuple[int, Json]:
    path = server.collection(document["apiVersion"], document["kind"])
    if path is None:
        time.sleep(1)
        server.resources.clear()
        return create(server, document, query)
    path = path.format(document["metadata"].get("namespace", "default"))
    status, answer = server.request("POST", f"{path}?fieldValidation=Strict{query}", json.dumps(document), "application/json")
    if any(words in answer.get("message", "") for words in NOT_READY):
        time.sleep(1)
        return create(server, document, query)
    if status < 300 and document["kind"] == "ResourceQuota":
        hard = answer["spec"]["hard"]
        answer["status"] = {"hard": hard, "used": dict.fromkeys(hard, "0") | document.get("status", {}).get("used", {})}
        server.request("PUT", f"{path}/{answer['metadata']['name']}/status", json.dumps(answer), "application/json")
    return status, answer


def confined(document: Json, word: str) -> Json:
    """A policy or a binding that leaves the objects of other cases alone."""
    if document["kind"] == "ValidatingAdmissionPolicyBinding":
        selector = document["spec"].setdefault("matchResources", {}).setdefault("namespaceSelector", {})
        own = {"key": "kubernetes.io/metadata.name", "operator": "In", "values": [word, f"{word}-new"]}
        selector.setdefault("matchExpressions", []).append(own)
    if document["kind"] == "ValidatingAdmissionPolicy":
        own = {"name": "own", "expression": f"has(request.namespace) || request.name.contains('{word}')"}
        document["spec"].setdefault("matchConditions", []).append(own)
    return document


def requests(document: Json) -> Iterator[Json]:
    yield document
    metadata, spec = document["metadata"], document.get("spec", {})
    template = spec.get("jobTemplate", {}).get("spec", spec).get("template")
    for number in range(spec.get("replicas", 1) if template and "spec" in template else 0):
        made = [("PersistentVolumeClaim", it, it["metadata"]["name"] + "-") for it in spec.get("volumeClaimTemplates", [])]
        claims = [{"name": it["metadata"]["name"], "persistentVolumeClaim": {"claimName": "data"}} for _, it, _ in made]
        for kind, it, prefix in [*made, ("Pod", template, "")]:
            mounted = {"volumes": (it["spec"].get("volumes") or []) + claims} if kind == "Pod" and claims else {}
            own = {"name": f"{prefix}{metadata['name']}-{number}", "namespace": metadata["namespace"]}
            yield {"apiVersion": "v1", "kind": kind, "metadata": it.get("metadata", {}) | own, "spec": it["spec"] | mounted}


def judge(server: Server, cases: list[Json], first: int) -> None:
    def documents(number: int, text: str) -> list[Json]:
        return list(yaml.load_all(text.replace("shop", f"shop{number:04}"), yaml.CSafeLoader))

    for number, case in enumerate(cases, first):
        for document in documents(number, case["cluster"]):
            status, answer = create(server, confined(document, f"shop{number:04}"))
            if status >= 300 and answer["reason"] != "AlreadyExists":
                case["unusable"] = answer["message"]
    time.sleep(3)  # Policies are read every second.
    for number, case in enumerate(cases, first):
        case.update(valid=True, warns=False, server="")
        for document in (it for own in documents(number, case["manifest"]) for it in requests(own)):
            status, answer = create(server, document)
            case["warns"] |= any("Validation failed" in it or "would violate" in it and document["kind"] == "Pod" for it in server.warnings)
            if status >= 300:
                case.update(valid=False, warns=False, server=answer["message"].replace(f"shop{number:04}", "shop")[:200])
                break


def check(render: str, cluster: str, manifest: str) -> list[Json]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "c.yaml").write_text(cluster)
        Path(folder, "m.yaml").write_text(manifest)
        command = [render, "check", "--manifests", "m.yaml", "--cluster", "c.yaml", "--kube-version", "1.34.0", "--output", "json"]
        found: list[Json] = json.loads(subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=False).stdout)["diagnostics"]
    return found


def compare_cases(server: Server, render: str, cases: list[Json]) -> list[str]:
    alone = [case for case in cases if any(word in case["cluster"] for word in CLUSTER_WIDE)]
    judge(server, [case for case in cases if case not in alone], 0)
    for number, case in enumerate(alone, len(cases)):
        judge(server, [case], number)
        for path in ("storage.k8s.io/v1/storageclasses", "networking.k8s.io/v1/ingressclasses"):
            server.request("DELETE", f"/apis/{path}")
        server.request("DELETE", "/apis/scheduling.k8s.io/v1/priorityclasses?labelSelector=default")
    faults = []
    for case in cases:
        found = check(render, case["cluster"], case["manifest"])
        errors, codes = [it["message"] for it in found if it["severity"] == "error"], {it["code"] for it in found}
        if "unusable" in case:
            faults.append(f"UNUSABLE {case['id']}: {case['unusable']}")
        elif errors and case["valid"]:
            faults.append(f"FALSE  {case['id']}: {errors[0]}")
        elif not errors and not case["valid"]:
            faults.append(f"{'NOTED ' if 'unchecked-policy' in codes else 'MISSED'} {case['id']}: {case['server']}")
        elif case["valid"] and case["warns"] != ("admission-warning" in codes):
            faults.append(f"WARNS  {case['id']}: the server {'warns' if case['warns'] else 'does not warn'}")
    return faults


def policy(name: str, expressions: list[str], selector: Json) -> list[Json]:
    rule = {"apiGroups": ["*"], "apiVersions": ["*"], "operations": ["CREATE"], "resources": ["deployments"]}
    head = {"apiVersion": "admissionregistration.k8s.io/v1", "metadata": {"name": name}}
    validations = [{"expression": it, "message": "is false"} for it in expressions]
    spec = {"matchConstraints": {"resourceRules": [rule], "objectSelector": selector}, "validations": validations}
    binding = {"policyName": name, "validationActions": ["Deny"]}
    return [head | {"kind": "ValidatingAdmissionPolicy", "spec": spec}, head | {"kind": "ValidatingAdmissionPolicyBinding", "spec": binding}]


def compare_expressions(server: Server, render: str, lines: list[list[str]]) -> list[str]:
    subject, faults = yaml.safe_load(SUBJECT.read_text()), []
    for number, line in enumerate(lines):
        answers = [create(server, it) for it in policy(f"line-{number}", [line[1]], {"matchLabels": {"line": str(number)}})]
        line[0] = "invalid" if answers[0][0] >= 300 else ""
    time.sleep(3)
    for number, line in enumerate(lines):
        subject["metadata"]["labels"]["line"] = str(number)
        message = create(server, subject, "&dryRun=All")[1].get("message", "")
        line[0] = line[0] or ("true" if not message else "false" if message.endswith("is false") else "error")
        found = check(render, yaml.dump_all(policy("line", [line[1]], {})), SUBJECT.read_text())
        said = [it for it in found if it["code"] in ("policy-denied", "unchecked-policy")]
        ours = "true" if not said else "unknown" if said[0]["severity"] == "note" else "false" if "is false" in said[0]["message"] else "error"
        if ours != line[0] and line[0] != "invalid":
            faults.append(f"{'NOTED ' if ours == 'unknown' else 'WRONG '} {line[1]}: {ours}, not {line[0]} {message.partition('resulted in')[2]}")
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--render", default="target/release/render")
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--record", action="store_true")
    options = parser.parse_args()
    server, render, is_good = Server(), str(Path(options.render).resolve()), True
    for file in options.files:
        lines = file.read_text().splitlines()[:: 1 if options.record else options.every]
        if file.suffix == ".tsv":
            pairs = [line.split("\t") for line in lines]
            faults = compare_expressions(server, render, pairs)
            lines = ["\t".join(pair) for pair in pairs]
        else:
            cases = [json.loads(line) for line in lines]
            faults = compare_cases(server, render, cases)
            lines = [json.dumps(case) for case in cases]
        if options.record:
            file.write_text("".join(f"{line}\n" for line in lines))
        print(*faults, f"{file}: {len(lines) - len(faults)} of {len(lines)} agree", sep="\n")
        is_good &= all(fault.startswith("NOTED") for fault in faults)
    return 0 if is_good else 1


if __name__ == "__main__":
    sys.exit(main())
