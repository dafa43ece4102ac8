# Sourced by the checks that need a chart repository and a registry. It starts both on loopback,
# fills them with Helm, and leaves the shell in a scratch folder with settings of its own.
set -euo pipefail
render=${RENDER:-$PWD/target/release/render}
parts=$PWD/.ci/parts
helm4=$(../shared/tools/peers helm4)/helm
helm3=$(../shared/tools/peers helm3)/helm
if ! command -v docker-registry htpasswd openssl | wc -l | grep -qx 3; then
  apt-get update -qq
  apt-get install -y -qq --no-install-recommends docker-registry apache2-utils openssl
fi

work=$(mktemp -d)
servers=()
trap 'kill "${servers[@]}" 2>/dev/null || true; rm -rf "$work"' EXIT
cd "$work"

passed=0
fail() { echo "FAILED: $*" >&2; exit 1; }
pass() { passed=$((passed + 1)); echo "ok: $*"; }
quietly() { "$@" >"$work/log" 2>&1 || { cat "$work/log" >&2; fail "$*"; }; }
settings() {
  export HELM_CONFIG_HOME=$work/$1/config HELM_CACHE_HOME=$work/$1/cache
  export HELM_DATA_HOME=$work/$1/data DOCKER_CONFIG=$work/$1/docker
}
free_port() { python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'; }
await_port() {
  for _ in {1..100}; do
    (: <"/dev/tcp/127.0.0.1/$1") 2>/dev/null && return
    sleep 0.1
  done
  fail "nothing listens on port $1"
}

# make_chart FOLDER NAME VERSION
make_chart() {
  mkdir -p "$1"/{templates,crds}
  printf 'apiVersion: v2\nname: %s\nversion: %s\ndescription: A <small> chart\n' "$2" "$3" >"$1/Chart.yaml"
  printf '# The size\nreplicas: 1\n' >"$1/values.yaml"
  echo "# $2" >"$1/README.md"
  cat >"$1/crds/crd.yaml" <<CRD
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: $2.example.test
spec:
  group: example.test
  scope: Namespaced
  names: {plural: $2, kind: ${2^}Thing}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
CRD
  cat >"$1/templates/map.yaml" <<'TEMPLATE'
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-{{ .Chart.Name }}
  namespace: {{ .Release.Namespace }}
data:
  version: {{ .Chart.Version }}
  replicas: {{ .Values.replicas | quote }}
  kubernetes: {{ .Capabilities.KubeVersion.Version }}
  widgets: {{ .Capabilities.APIVersions.Has "example.test/v1" | quote }}
---
apiVersion: v1
kind: Pod
metadata:
  name: {{ .Release.Name }}-{{ .Chart.Name }}-test
  annotations: {helm.sh/hook: test}
TEMPLATE
}

settings publisher
for chart in db:1.0.0 db:1.2.0+b1 db:2.0.0-rc.1 web:0.1.0 cache:3.0.0; do
  make_chart "sources/$chart" "${chart%:*}" "${chart#*:}"
done
quietly "$helm4" package sources/* --destination site
quietly "$helm4" repo index site
port=$(free_port)
python3 "$parts/repository.py" "$port" site &
servers+=($!)
repository=http://127.0.0.1:$port
await_port "$port"

openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=registry -addext subjectAltName=IP:127.0.0.1 \
  -keyout registry.key -out registry.crt 2>/dev/null
htpasswd -Bbc users ci hunter2 2>/dev/null
# start_registry [TLS SETTINGS]: all share one store. Sets $port.
start_registry() {
  port=$(free_port)
  cat >"registry-$port.yaml" <<CONFIG
version: 0.1
storage: {filesystem: {rootdirectory: $work/store}}
http: {addr: "127.0.0.1:$port", tls: {${1:-}}}
auth: {htpasswd: {realm: test, path: $work/users}}
CONFIG
  docker-registry serve "registry-$port.yaml" >/dev/null 2>&1 &
  servers+=($!)
  await_port "$port"
}
start_registry
registry=127.0.0.1:$port
start_registry "certificate: $work/registry.crt, key: $work/registry.key"
secure_registry=127.0.0.1:$port

login() { echo hunter2 | quietly "$1" registry login "$registry" --username ci --password-stdin --plain-http; }
login "$helm4"
for archive in site/*.tgz; do quietly "$helm4" push "$archive" "oci://$registry/charts" --plain-http; done
