{{- define "faultline.monitoringMetadata" -}}
name: {{ include "faultline.name" . }}
labels:
  {{- include "faultline.labels" (list . "monitoring") | nindent 2 }}
  {{- range $key, $value := .Values.monitoring.labels }}
  {{ $key }}: {{ $value | quote }}
  {{- end }}
{{- end }}

{{- if and .Values.monitoring.serviceMonitor .Values.coordinator.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- include "faultline.monitoringMetadata" . | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "faultline.selector" (list . "coordinator") | nindent 6 }}
  endpoints:
    - {port: http, interval: 15s}
{{- end }}

{{- if .Values.monitoring.serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata: {{- include "faultline.monitoringMetadata" . | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "faultline.selector" (list . "runner") | nindent 6 }}
  podMetricsEndpoints:
    - {port: http}
{{- end }}

{{- if and .Values.monitoring.alerts .Values.coordinator.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "faultline.monitoringMetadata" . | nindent 2 }}
spec: {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}

{{- if and .Values.monitoring.dashboard .Values.coordinator.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "faultline.monitoringMetadata" . | nindent 2 }}
    grafana_dashboard: "1"
data:
  faultline.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}
