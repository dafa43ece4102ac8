"""Makes many objects, valid and invalid, by changing one thing at a time in the seeds of testdata/objects."""
import copy
import json
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import yaml
from server import Candidate, Head, Json, Server

FOLDER = Path("testdata/objects")
Route = tuple[str | int, ...]
DELETE = object()

STRINGS = ["", "not valid!", "Upper", "a.b", "a_b", "a-", "1", "a" * 64, "a" * 254, "/a", "../a", "example.com/a", "*"]
NUMBERS = [0, -1, 1, 101, 65536, 2**31]
KEYS = ["", "not valid!", "Upper", "example.com/a", "a" * 64]


def documents(path: Path) -> list[Json]:
    return list(yaml.load_all(path.read_text(), yaml.CSafeLoader))


def seeds() -> dict[str, Json]:
    files = sorted(set(FOLDER.glob("*.yaml")) - {FOLDER / "crds.yaml"})
    return {seed["metadata"]["name"]: seed for path in files for seed in documents(path)}


def changed(seed: Json, route: Route, value: Json) -> Json:
    result = owner = copy.deepcopy(seed)
    for step in route[:-1]:
        owner = owner.setdefault(step, {}) if isinstance(owner, dict) else owner[step]
    if value is DELETE:
        del owner[route[-1]]
    else:
        owner[route[-1]] = value
    return result


def probes() -> Iterator[tuple[str, Json]]:
    """The changes that the files in probes/ spell out."""
    known = seeds()
    for path in sorted(FOLDER.glob("probes/*.yaml")):
        for place, values in documents(path)[0].items():
            name, *steps = place.split()
            route = tuple(int(step) if step.isdigit() else step for step in steps)
            for number, value in enumerate(values):
                yield f"{place} #{number}", changed(known[name], route, value)


def shifts() -> Iterator[tuple[str, Json, str]]:
    """Each seed, with one line or one block below its kind moved sideways."""
    for name, seed in seeds().items():
        lines = yaml.dump(seed, Dumper=yaml.CSafeDumper, sort_keys=False).splitlines()
        depths = [len(line) - len(line.lstrip()) for line in lines]
        for first in range(2, len(lines)):
            block_end = next((at for at in range(first + 1, len(lines)) if depths[at] <= depths[first]), len(lines))
            for end, columns in product(sorted({first + 1, block_end}), (-2, 2, 4)):
                if depths[first] + columns >= 0:
                    moved = [" " * (depths[at] + columns) + lines[at].lstrip() for at in range(first, end)]
                    yield f"{name} lines {first + 1}-{end} = moved by {columns}", seed, "\n".join([*lines[:first], *moved, *lines[end:]])


class Mutator:
    """Reads the server's OpenAPI, to know which fields and enumerated values there are to try."""

    def __init__(self, server: Server) -> None:
        self.schemas: dict[str, Json] = {}
        for api_version in {seed["apiVersion"] for seed in seeds().values()}:
            path = f"/openapi/v3/{'apis' if '/' in api_version else 'api'}/{api_version}"
            self.schemas |= server.request("GET", path)[1].get("components", {}).get("schemas", {})

    def all(self) -> Iterator[tuple[str, Json]]:
        return ((name, changed(seed, route, value) if route else seed) for name, seed, route, value in self.edits())

    def edits(self) -> Iterator[tuple[str, Json, Route, Json]]:
        """A name, a seed, and what to change in it. Making the copy is what costs."""
        for name, seed in seeds().items():
            yield name, seed, (), None
            for route, value in self.changes(seed, self.root_schema(seed), ()):
                if route[0] not in ("apiVersion", "kind"):
                    shown = "deleted" if value is DELETE else json.dumps(value)[:80]
                    yield f"{name} {' '.join(map(str, route))} = {shown}", seed, route, value

    def root_schema(self, seed: Json) -> Json:
        group, _, version = seed["apiVersion"].rpartition("/")
        wanted = {"group": group, "version": version, "kind": seed["kind"]}
        return next((it for it in self.schemas.values() if wanted in it.get("x-kubernetes-group-version-kind", [])), {})

    def resolved(self, schema: Json) -> Json:
        reference = schema.get("allOf", [schema])[0].get("$ref")
        return self.schemas[reference.rpartition("/")[2]] if reference else schema

    def changes(self, value: Json, schema: Json, route: Route) -> Iterator[tuple[Route, Json]]:
        schema = self.resolved(schema)
        if route:
            yield from ((route, other) for other in [DELETE, None, *replacements(value, schema)] if other != value)
        if isinstance(value, list):
            for index, item in enumerate(value):
                yield from self.changes(item, schema.get("items", {}), (*route, index))
        elif isinstance(value, dict):
            members = schema.get("properties", {})
            for key, member in value.items():
                yield from self.changes(member, members.get(key, {}), (*route, key))
            for key in sorted(members.keys() - value.keys() - {"status", "managedFields"}):
                yield from (((*route, key), sample) for sample in self.samples(members[key]))
            if value and not members:
                yield from (((*route, key), next(iter(value.values()))) for key in KEYS)

    def samples(self, schema: Json) -> list[Json]:
        """Values to try in a field that the seed leaves out."""
        schema = self.resolved(schema)
        match schema.get("type"):
            case "boolean":
                return [True, False]
            case "integer" | "number":
                return [0, -1, 1, 101, 2**31]
            case "array":
                return [[], *([item] for item in self.samples(schema["items"]))]
            case "object":
                return [{}] if "properties" in schema else [{}, {"a": "1"}, {"not valid!": "1"}]
            case "string":
                return [*schema.get("enum", []), "", "a", "not valid!"]
            case _:
                return [0, 1, -1, "a", "5%"]


def prepare(server: Server) -> tuple[list[str], list[Candidate]]:
    """Installs the CRDs of the seeds. Returns those CRDs and the objects to try."""
    crds = [(FOLDER / "crds.yaml").read_text()]
    server.install(crds, set())
    edited = [Candidate(name, Head.of(each), json.dumps(each)) for name, each in [*probes(), *Mutator(server).all()]]
    return crds, edited + [Candidate(name, Head.of(seed), text) for name, seed, text in shifts()]


def replacements(value: Json, schema: Json) -> list[Json]:
    match value:
        case bool():
            return [not value]
        case int() | float():
            return [*NUMBERS, "1", 1.5]
        case str():
            return [*schema.get("enum", []), *STRINGS, 0, 1]
        case list():
            return [[], value + value[:1], [*value, None]]
        case _:
            return [{}]
