release: {{ toJson .Release }}
kube: {{ .Capabilities.KubeVersion.Version }}
apis: {{ .Capabilities.APIVersions | sortAlpha | toJson }}
chart: {{ .Chart.Version }}/{{ .Chart.AppVersion }}
values: {{ toJson .Values }}
type: {{ typeOf .Values.replicas }}
one: {{ lookup "v1" "Secret" "prod" "token" | toJson }}
all: {{ lookup "v1" "Secret" "" "" | toJson }}
