"""Asks a throwaway API server, as started by the `control-plane` tool, whether it would create an object."""
import http.client
import json
import os
import re
import ssl
import time
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

Json = Any

# Refusals that come from what this one cluster holds or lacks, and not from the object.
STATE = re.compile(
    r"no PriorityClass with name|RuntimeClass .* not found|integer value of priority|PreemptionPolicy .* must not be provided"
    r"|Pod Overhead set without|failed to allocate IP|not configured|already allocated|namespaces .* not found"
    r"|must not be specified when serviceAccountName"
)


@dataclass(frozen=True)
class Head:
    """What decides where an object is sent."""

    api_version: str
    kind: str
    namespace: str

    @staticmethod
    def of(document: Json) -> "Head":
        namespace = (document.get("metadata") or {}).get("namespace")
        return Head(document.get("apiVersion", ""), document.get("kind", ""), str(namespace or ""))

    @property
    def group(self) -> str:
        return self.api_version.rpartition("/")[0]


class Candidate(NamedTuple):
    name: str
    head: Head
    text: str


@dataclass(frozen=True)
class Verdict:
    valid: bool
    message: str


class Server:
    def __init__(self) -> None:
        address = urlsplit(os.environ["KUBE_SERVER"])
        context = ssl.create_default_context(cafile=os.environ["KUBE_CA"])
        self.connection = http.client.HTTPSConnection(address.netloc, context=context)
        self.warnings: list[str] = []  # Those of the last answer.
        self.resources: dict[str, dict[str, Json]] = {}
        self.minor = int(self.request("GET", "/version")[1]["gitVersion"].split(".")[1])
        self.own_groups = {group["name"] for group in self.request("GET", "/apis")[1]["groups"]}
        self.custom: set[tuple[str, str]] = set()

    def request(self, method: str, path: str, body: str | None = None, form: str = "application/yaml") -> tuple[int, Json]:
        headers = {"Authorization": f"Bearer {os.environ['KUBE_TOKEN']}"}
        if body:
            headers["Content-Type"] = form
        self.connection.request(method, path, body and body.encode(), headers)
        response = self.connection.getresponse()
        text = response.read().decode()
        self.warnings = response.headers.get_all("Warning", [])
        return response.status, json.loads(text) if text.startswith("{") else {"message": text}

    def collection(self, api_version: str, kind: str) -> str | None:
        """The path at which a kind is created, if it is served."""
        base = f"/apis/{quote(api_version)}" if "/" in api_version else f"/api/{quote(api_version)}"
        if api_version not in self.resources:
            listed = self.request("GET", base)[1].get("resources", [])
            self.resources[api_version] = {it["kind"]: it for it in listed if "/" not in it["name"]}
        resource = self.resources[api_version].get(kind)
        return resource and f"{base}{'/namespaces/{}' if resource['namespaced'] else ''}/{resource['name']}"

    def judge(self, head: Head, text: str) -> Verdict | None:
        """The answer to a strict dry run, unless it depends on the cluster's state."""
        path = self.collection(head.api_version, head.kind)
        if path is None:
            lacks_crd = "." in head.group and head.group not in self.own_groups and (head.group, head.kind) not in self.custom
            return None if lacks_crd else Verdict(False, "the server does not serve this kind")
        path = path.format(quote(head.namespace or "default", safe=""))
        try:
            status, answer = self.request("POST", f"{path}?dryRun=All&fieldValidation=Strict", text)
        except http.client.RemoteDisconnected:
            # The server panics on a few objects, such as an indexed Job with a success policy and no count.
            return None
        if status < 300 or answer.get("reason") == "AlreadyExists":
            return Verdict(True, "")
        return None if STATE.search(answer["message"]) else Verdict(False, answer["message"])

    def install(self, crds: list[str], namespaces: set[str]) -> None:
        """Really creates what other objects need."""
        self.connection.close()  # It may have been idle for too long.
        for name in namespaces:
            self.request("POST", "/api/v1/namespaces", json.dumps({"metadata": {"name": name}}))
        for text in crds:
            status, crd = self.request("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", text)
            if status < 300:
                self.custom.add((crd["spec"]["group"], crd["spec"]["names"]["kind"]))
        time.sleep(3)  # A CRD is served a moment after it is created.
