{{- $version := regexFind "[0-9]+\\.[0-9]+" .Capabilities.KubeVersion.Version }}
{{- $isServed := or (.Capabilities.APIVersions.Has "networking.k8s.io/v1") (semverCompare ">=1.19-0" $version) }}
{{- if and (semverCompare "^1.19-0" .Capabilities.KubeVersion.GitVersion) $isServed .Values.ingress.enabled .Values.ingress.hosts }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ include "library.fullname" . }}
spec:
  rules:
    {{- range .Values.ingress.hosts }}
    - host: {{ . | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "library.fullname" $ }}-web
                port:
                  number: {{ $.Values.web.port }}
    {{- end }}
{{- end }}
