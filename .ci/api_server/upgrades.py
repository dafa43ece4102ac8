"""Compares `render diff` with real upgrades. Run it from the repository's root, under `control-plane`.

  upgrades.py --helm3 PATH --helm4 PATH [--only KINDS] [--every N] [--record FILE]

Each changed copy of a seed in testdata/objects is upgraded from the seed, to the seed, and to itself.
Hundreds go into one chart, because Helm goes on after a refused update.
It fails on any false refusal, or if fewer than 98% of the real ones are caught.
"""
import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import mutants
from server import STATE, Head, Json, Server

# Once created, these would have the server call other hosts or refuse other objects.
LEFT_OUT = re.compile(r"Webhook|APIService|AdmissionPolicy|FlowSchema|CustomResourceDefinition|Namespace")
LIMITING = ("ResourceQuota", "LimitRange")
# The seeds' fixed ports and addresses. Each copy gets its own, from the range that the server does not hand out.
FIXED = re.compile(r'30080|30090|10\.96\.5\.5')
OTHER_FIXED = re.compile(r'[nN]odePort": [-1-9]|clusterIPs?": \[?"[0-9a-f]')
MOST_FIXED, MOST_OBJECTS = 40, 700
MARK = "example.com/upgraded"


@dataclass
class Case:
    name: str
    old: Json
    new: Json
    answers: dict[str, Json] = field(default_factory=dict)

    def has_fixed(self) -> bool:
        return bool(FIXED.search(json.dumps([self.old, self.new])))

    def manifest(self, side: str, name: str, number: int = 0) -> str:
        document = json.loads(json.dumps(getattr(self, side)))
        document["metadata"] = {"name": name, **({"annotations": {MARK: "true"}} if side == "new" else {})}
        if document["kind"] in LIMITING:
            document["metadata"]["namespace"] = "limited"
        own = {"30080": str(30001 + 2 * number), "30090": str(30002 + 2 * number), "10.96.5.5": f"10.96.0.{10 + number}"}
        return FIXED.sub(lambda found: own[found[0]], json.dumps(document))


def cases(server: Server, only: str, every: int) -> Iterator[Case]:
    seeds = mutants.seeds()
    edits = [*((name, each, (), None) for name, each in mutants.probes()), *mutants.Mutator(server).edits()]
    edits = [(name, base, route, value) for name, base, route, value in edits
             if name.split()[1:2] not in ([], ["metadata"]) and re.search(only, base["kind"]) and not LEFT_OUT.search(base["kind"])]
    for name, base, route, value in edits[::every]:
        each = mutants.changed(base, route, value) if route else base
        verdict = server.judge(Head.of(each), json.dumps(each))
        if verdict and verdict.valid and not each.get("globalDefault") and not OTHER_FIXED.search(FIXED.sub("", json.dumps(each))):
            seed = seeds[name.split()[0]]
            yield from (Case(f"to {name}", seed, each), Case(f"from {name}", each, seed))
            if re.search(r'null|""|\[\]|\{\}|#', name):
                yield Case(f"unchanged {name}", each, each)


def can_be_installed(server: Server, case: Case, helm: str) -> bool:
    """Server-side apply refuses more than a create, and a few copies need their seed's name."""
    path = str(server.collection(case.old["apiVersion"], case.old["kind"])).format("limited" if case.old["kind"] in LIMITING else "default")
    text = case.manifest("old", "trial", MOST_FIXED)
    if helm == "helm3":
        return server.request("POST", f"{path}?dryRun=All", text)[0] < 300
    return server.request("PATCH", f"{path}/trial?dryRun=All&fieldManager=trial", text, "application/apply-patch+yaml")[0] < 300


def batches(all_cases: list[Case]) -> list[list[Case]]:
    ordered = sorted(all_cases, key=Case.has_fixed)
    count = max(len(ordered) // MOST_OBJECTS, sum(map(Case.has_fixed, ordered)) // MOST_FIXED) + 1
    return [ordered[start::count][::-1] for start in range(count)]


class Release:
    """One batch as two charts, whose objects are named by their position."""

    def __init__(self, server: Server, folder: Path, name: str, batch: list[Case]) -> None:
        self.server, self.folder, self.name = server, folder, name
        self.cases = {f"{name}-{number}": case for number, case in enumerate(batch)}
        for side in ("old", "new"):
            (folder / side / "templates").mkdir(parents=True, exist_ok=True)
            (folder / side / "Chart.yaml").write_text("{apiVersion: v2, name: copies, version: 1.0.0}")
            texts = (case.manifest(side, name, number) for number, (name, case) in enumerate(self.cases.items()))
            (folder / side / "templates/objects.yaml").write_text("\n---\n".join(texts))

    def objects(self) -> dict[str, tuple[str, Json]]:
        """The path and the content of each, by name."""
        found: dict[str, tuple[str, Json]] = {}
        for api_version, kind in {(case.old["apiVersion"], case.old["kind"]) for case in self.cases.values()}:
            path = str(self.server.collection(api_version, kind)).format("limited" if kind in LIMITING else self.name)
            items = self.server.request("GET", path)[1]["items"]
            found |= {name: (f"{path}/{name}", item) for item in items
                      if (name := item["metadata"]["name"]) in self.cases and self.cases[name].old["apiVersion"] == api_version}
        return found

    def helm(self, program: str, verb: str, side: str) -> str:
        flags = ["--namespace", self.name, "--create-namespace", "--disable-openapi-validation", "--qps", "2000", "--burst-limit", "2000"]
        done = subprocess.run([program, verb, "r", side, *flags], cwd=self.folder, capture_output=True, text=True, check=False)
        self.server.connection.close()  # It may have been idle for too long.
        return done.stderr[done.stderr.find("Error: "):] if done.returncode else ""

    def bind_claims(self) -> None:
        """Does the volume binder's part."""
        for name, (path, claim) in self.objects().items():
            if "/persistentvolumeclaims/" in path:
                claim["spec"].setdefault("volumeName", name)
                claim = self.server.request("PUT", path, json.dumps(claim))[1]
                claim["status"] = {"phase": "Bound", "capacity": claim["spec"]["resources"]["requests"]}
                self.server.request("PUT", f"{path}/status", json.dumps(claim))

    def upgrade(self, helm: str, program: str) -> None:
        if error := self.helm(program, "install", "old"):
            sys.exit(f"the install fails: {error[:2000]}")
        self.bind_claims()
        before = self.objects()
        errors = re.split(r" && |\n(?=server-side)", self.helm(program, "upgrade", "new"))
        for name, (path, after) in self.objects().items():
            if MARK in after["metadata"]["annotations"]:
                answer: Json = {"accepted": True, "changes": {**after, "metadata": 0} != {**before[name][1], "metadata": 0}}
            else:
                error = next((it for it in errors if re.search(rf"\b{name}\b", it)), "no patch can be made")
                answer = {"accepted": False, "error": error.rpartition(f'{name}" ')[2].partition("\n")[0][:160]}
            if not STATE.search(answer.get("error", "")):
                self.cases[name].answers[helm] = answer
            if "/services/" in path:
                self.server.request("DELETE", path)

    def predictions(self, render: str, helm: str) -> dict[str, Json]:
        """Our gravest word on whether each object is refused, by name."""
        flags = ["--helm-version", helm[-1], "--kube-version", f"1.{self.server.minor}.0", "--output", "json"]
        command = [render, "diff", "r", "old", "new", "--crds", str(mutants.FOLDER.resolve() / "crds.yaml"), *flags]
        found = json.loads(subprocess.run(command, cwd=self.folder, stdout=subprocess.PIPE, check=False).stdout)["diagnostics"]
        doubts = [it for it in found if it["code"] == "may-be-refused"]
        refusals = [it for it in found if it["severity"] == "error" and it["code"] != "data-loss"]
        return {it["object"].partition("/")[2]: it for it in doubts + refusals}


def record(path: Path, all_cases: list[Case], keeps_all: bool) -> None:
    """One case for each last key, direction and pair of answers."""
    chosen = {}
    for case in sorted(all_cases, key=lambda it: len(json.dumps([it.old, it.new])), reverse=True):
        words = re.split(" = | #", case.name)[0].split()
        answers = [(it["accepted"], it.get("changes")) for it in case.answers.values()]
        chosen[case.name if keeps_all else str([words[0], case.old["kind"], words[2:4], answers])] = case
    with path.open("w") as file:
        for case in sorted(filter(lambda it: it.answers, chosen.values()), key=lambda it: it.name):
            files = {f"{side}/templates/object.yaml": case.manifest(side, "copy") for side in ("old", "new")}
            print(json.dumps({"id": case.name, "files": files, **case.answers}), file=file)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--helm3", required=True)
    parser.add_argument("--helm4", required=True)
    parser.add_argument("--render", default="target/release/render")
    parser.add_argument("--every", type=int, default=1, help="try only one changed copy in so many")
    parser.add_argument("--only", default="", help="a regular expression for the kinds to try")
    parser.add_argument("--record", type=Path, help="write the real answers for `cargo test`, and compare nothing")
    parser.add_argument("--all", action="store_true", help="record every case, and not one of each sort")
    options = parser.parse_args()

    server = Server()
    server.install([(mutants.FOLDER / "crds.yaml").read_text()], {"limited"})
    default_class = {"name": "standard", "annotations": {"storageclass.kubernetes.io/is-default-class": "true"}}
    server.request("POST", "/apis/storage.k8s.io/v1/storageclasses",
                   json.dumps({"metadata": default_class, "provisioner": "example.com/disk", "allowVolumeExpansion": True}))
    all_cases = list(cases(server, options.only, options.every))
    false = refused = caught = doubted = 0
    for number, batch in enumerate(batches(all_cases)):
        for helm in ("helm3", "helm4"):
            with tempfile.TemporaryDirectory() as folder:
                installable = [case for case in batch if can_be_installed(server, case, helm)]
                release = Release(server, Path(folder), f"{helm}-{number}", installable)
                release.upgrade(helm, getattr(options, helm))
                if options.record:
                    continue
                predictions = release.predictions(str(Path(options.render).resolve()), helm)
            for name, case in release.cases.items():
                answer, ours = case.answers.get(helm), predictions.get(name)
                if not answer:
                    continue
                if not answer["accepted"]:
                    refused, caught = refused + 1, caught + bool(ours)
                    doubted += bool(ours and ours["severity"] != "error")
                    if not ours:
                        print(f"MISSED {helm} {case.name}: {answer['error']}")
                elif ours and ours["severity"] == "error":
                    false += 1
                    print(f"FALSE  {helm} {case.name}: {ours['message']}")
    if options.record:
        record(options.record, all_cases, options.all)
        return 0
    print(f"{len(all_cases)} updates with each Helm; {false} false refusals; {caught} of {refused} refusals caught, {doubted} as warnings")
    return 0 if false == 0 and refused > 0 and caught >= 0.98 * refused else 1


if __name__ == "__main__":
    sys.exit(main())
