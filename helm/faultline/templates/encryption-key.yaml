{{- if and .Values.coordinator.enabled (not .Values.coordinator.encryptionKeySecret) }}
{{- $name := include "faultline.encryptionKeySecret" . }}
{{- $made := lookup "v1" "Secret" .Release.Namespace $name }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  labels: {{- include "faultline.labels" (list . "coordinator") | nindent 4 }}
  # The data volume is kept after an uninstall, so its encryption key must be kept too.
  annotations: {helm.sh/resource-policy: keep}
# A tool that renders without the cluster generates a new key each time, which must not be applied.
immutable: true
data:
  key: {{ dig "data" "key" (randBytes 32 | sha256sum | b64enc) $made | quote }}
{{- end }}
