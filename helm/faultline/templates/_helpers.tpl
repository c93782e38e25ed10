{{- define "faultline.name" -}}
{{ contains "faultline" .Release.Name | ternary .Release.Name (printf "%s-faultline" .Release.Name) | trunc 35 | trimSuffix "-" }}
{{- end }}

{{/* These two take the root and a component's name. */}}
{{- define "faultline.selector" -}}
app.kubernetes.io/name: faultline
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "faultline.labels" -}}
{{ include "faultline.selector" . }}
app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
{{- end }}

{{/* Takes the root and an image's name. */}}
{{- define "faultline.image" -}}
{{ last . }}:{{ (first .).Values.images.tag | default (first .).Chart.AppVersion }}
{{- end }}

{{- define "faultline.server" -}}
{{- if .Values.server.url -}}
{{ .Values.server.url }}
{{- else if .Values.coordinator.enabled -}}
grpcs://{{ include "faultline.name" . }}.{{ .Release.Namespace }}.svc:7400
{{- else -}}
{{ fail "without a coordinator, server.url must name one" }}
{{- end }}
{{- end }}

{{- define "faultline.encryptionKeySecret" -}}
{{ .Values.coordinator.encryptionKeySecret | default (printf "%s-encryption-key" (include "faultline.name" .)) }}
{{- end }}

{{/* The enabled pools, each laid over the defaults, as YAML. */}}
{{- define "faultline.pools" -}}
{{- $pools := dict }}
{{- range $name, $own := .Values.pools }}
{{- $pool := mergeOverwrite (deepCopy $.Values.poolDefaults) $own }}
{{- if $pool.enabled }}
{{- $_ := set $pool "joinSecret" ($pool.joinSecret | default (printf "faultline-join-%s" $name)) }}
{{- $_ := set $pools $name $pool }}
{{- end }}
{{- end }}
{{- toYaml $pools }}
{{- end }}

{{/* A map of settings as arguments. YAML's numbers are floats, which would print with exponents. */}}
{{- define "faultline.flags" -}}
{{- range $flag, $setting := . }}
{{- range $value := kindIs "slice" $setting | ternary $setting (list $setting) }}
- {{ printf "--%s=%v" $flag (kindIs "float64" $value | ternary (int64 $value) $value) | quote }}
{{- end }}
{{- end }}
{{- end }}

{{- define "faultline.podBasics" -}}
automountServiceAccountToken: false
# A Service's variables would be read as FAULTLINE_ settings.
enableServiceLinks: false
{{- with .Values.images.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ . | quote }}
  {{- end }}
{{- end }}
securityContext:
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
{{- end }}

{{- define "faultline.hostAliases" -}}
{{- with .Values.server.hostAliases }}
hostAliases: {{ toJson . }}
{{- end }}
{{- end }}

{{/* Meets the `restricted` Pod Security Standard. */}}
{{- define "faultline.restricted" -}}
runAsNonRoot: true
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities: {drop: [ALL]}
seccompProfile: {type: RuntimeDefault}
{{- end }}

{{/* A client's variables, mount and volume for reaching the coordinator. */}}
{{- define "faultline.clientEnv" -}}
- name: FAULTLINE_SERVER
  value: {{ include "faultline.server" . | quote }}
{{- if .Values.server.caSecret }}
- name: FAULTLINE_CA_FILE
  value: /run/faultline/ca/ca.crt
{{- end }}
{{- end }}

{{- define "faultline.caMount" -}}
{{- if .Values.server.caSecret -}}
- {name: ca, mountPath: /run/faultline/ca, readOnly: true}
{{- end }}
{{- end }}

{{- define "faultline.caVolume" -}}
{{- with .Values.server.caSecret -}}
- name: ca
  secret:
    secretName: {{ . | quote }}
    # It may hold the coordinator's key too.
    items: [{key: ca.crt, path: ca.crt}]
{{- end }}
{{- end }}
