{{- if and .Values.coordinator.enabled .Values.backup.enabled }}
apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ include "faultline.name" . }}-backup
  labels: {{- include "faultline.labels" (list . "backup") | nindent 4 }}
spec:
  schedule: {{ .Values.backup.schedule | quote }}
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 3
      template:
        metadata:
          labels: {{- include "faultline.labels" (list . "backup") | nindent 12 }}
        spec:
          {{- include "faultline.podBasics" . | nindent 10 }}
          {{- include "faultline.hostAliases" . | indent 10 }}
          restartPolicy: Never
          containers:
            - name: backup
              image: {{ include "faultline.image" (list . .Values.images.coordinator) | quote }}
              imagePullPolicy: {{ .Values.images.pullPolicy }}
              command: [sh, -ec]
              args:
                # Old backups are deleted only after the new backup has been verified.
                - |
                  cd /backups
                  faultline backup "faultline-$(date -u +%Y%m%dT%H%M%SZ)"
                  ls -d faultline-*Z | head -n -{{ .Values.backup.keep }} | xargs -r rm -r
              env:
                {{- include "faultline.clientEnv" . | nindent 16 }}
                - name: FAULTLINE_TOKEN_FILE
                  value: /run/faultline/token/token
              resources:
                requests: {cpu: 100m, memory: 256Mi}
              securityContext: {{- include "faultline.restricted" . | nindent 16 }}
              volumeMounts:
                - {name: backups, mountPath: /backups}
                - {name: token, mountPath: /run/faultline/token, readOnly: true}
                {{- include "faultline.caMount" . | nindent 16 }}
          volumes:
            - name: backups
              persistentVolumeClaim: {claimName: {{ .Values.backup.claim | quote }}}
            - name: token
              secret: {secretName: {{ .Values.backup.tokenSecret | quote }}, defaultMode: 0440}
            {{- include "faultline.caVolume" . | nindent 12 }}
{{- end }}
