{{- range $poolName, $pool := include "faultline.pools" . | fromYaml }}
{{- if $pool.autoscaling.enabled }}
{{- $name := printf "%s-runner-%s" (include "faultline.name" $) $poolName }}
{{- $scaling := $pool.autoscaling }}
{{- $waiting := printf "faultline_backlog_tasks{namespace=%q,pool=~\"%s|\"}" $.Release.Namespace $poolName }}
{{- $running := printf "faultline_busy_slots{namespace=%q,pool=%q}" $.Release.Namespace $poolName }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: {{ $name }}
  labels: {{- include "faultline.labels" (list $ "runner") | nindent 4 }}
spec:
  scaleTargetRef:
    name: {{ $name }}
  minReplicaCount: {{ $scaling.minReplicas }}
  maxReplicaCount: {{ $scaling.maxReplicas }}
  pollingInterval: 15
  triggers:
    - type: prometheus
      metadata:
        serverAddress: {{ required (printf "pools.%s.autoscaling.prometheusUrl is needed" $poolName) $scaling.prometheusUrl | quote }}
        query: {{ $scaling.query | default (printf "sum(%s) + (sum(%s) or vector(0))" $waiting $running) | quote }}
        threshold: {{ $pool.slots | quote }}
        # Keep the pool's size while the coordinator is down and reports no metrics.
        ignoreNullValues: "false"
{{- end }}
{{- end }}
