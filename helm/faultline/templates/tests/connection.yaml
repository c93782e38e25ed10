# `helm test` checks that the coordinator answers inside the cluster with a trusted certificate.
apiVersion: v1
kind: Pod
metadata:
  name: {{ include "faultline.name" . }}-test
  labels: {{- include "faultline.labels" (list . "test") | nindent 4 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  {{- include "faultline.podBasics" . | nindent 2 }}
  {{- include "faultline.hostAliases" . | indent 2 }}
  restartPolicy: Never
  containers:
    - name: test
      image: {{ include "faultline.image" (list . .Values.images.coordinator) | quote }}
      imagePullPolicy: {{ .Values.images.pullPolicy }}
      command: [faultline, doctor]
      env: {{- include "faultline.clientEnv" . | nindent 8 }}
      securityContext: {{- include "faultline.restricted" . | nindent 8 }}
      volumeMounts: {{- include "faultline.caMount" . | nindent 8 }}
  volumes: {{- include "faultline.caVolume" . | nindent 4 }}
