{{- range $poolName, $pool := include "faultline.pools" . | fromYaml }}
{{- $name := printf "%s-runner-%s" (include "faultline.name" $) $poolName }}
{{- $self := list $ "runner" }}
{{- $privileged := eq $pool.isolation "privileged" }}
{{- if not $pool.allowRepos }}
{{- fail (printf "pools.%s.allowRepos must say where its runners may clone from" $poolName) }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{- include "faultline.labels" $self | nindent 4 }}
spec:
  {{- if not $pool.autoscaling.enabled }}
  replicas: {{ $pool.replicas }}
  {{- end }}
  selector:
    matchLabels:
      {{- include "faultline.selector" $self | nindent 6 }}
      faultline/pool: {{ $poolName | quote }}
  template:
    metadata:
      labels:
        {{- include "faultline.labels" $self | nindent 8 }}
        faultline/pool: {{ $poolName | quote }}
    spec:
      {{- include "faultline.podBasics" $ | nindent 6 }}
      {{- include "faultline.hostAliases" $ | indent 6 }}
      {{- if not $privileged }}
      hostUsers: false
      {{- end }}
      {{- with $pool.runtimeClassName }}
      runtimeClassName: {{ . | quote }}
      {{- end }}
      nodeSelector: {{ toJson $pool.nodeSelector }}
      tolerations: {{ toJson $pool.tolerations }}
      terminationGracePeriodSeconds: {{ add $pool.drainSeconds 30 }}
      containers:
        - name: runner
          image: {{ $pool.image | default (include "faultline.image" (list $ $.Values.images.runner)) | quote }}
          imagePullPolicy: {{ $.Values.images.pullPolicy }}
          {{- if $privileged }}
          command: [delegate-cgroup, "10001", tini, --, faultline-runner, --require-cgroups]
          {{- end }}
          args:
            - --token-file=/run/faultline/join/token
            - --cache-dir=/var/cache/faultline/runner
            - --cache-size={{ $pool.cacheSize }}B
            - --http-listen=0.0.0.0:7401
            - --slots={{ $pool.slots }}
            - --drain-timeout={{ max $pool.drainSeconds 1 }}s
            {{- include "faultline.flags" (dict "allow-repo" $pool.allowRepos "label" $pool.labels) | indent 12 }}
            {{- include "faultline.flags" $pool.settings | indent 12 }}
          env:
            {{- include "faultline.clientEnv" $ | nindent 12 }}
            {{- range $pool.env }}
            - {{ toJson . }}
            {{- end }}
          ports:
            - {name: http, containerPort: 7401}
          # There is no liveness probe, because a restart does not help a runner that awaits the
          # coordinator.
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          resources: {{ toJson $pool.resources }}
          securityContext:
            readOnlyRootFilesystem: true
            {{- if $privileged }}
            privileged: true
            runAsUser: 0
            {{- else }}
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            # The default profiles forbid the namespaces and mounts that a sandbox needs.
            procMount: Unmasked
            seccompProfile: {type: Unconfined}
            appArmorProfile: {type: Unconfined}
            {{- end }}
          volumeMounts:
            - {name: cache, mountPath: /var/cache/faultline}
            - {name: tmp, mountPath: /tmp}
            - {name: join, mountPath: /run/faultline/join, readOnly: true}
            {{- include "faultline.caMount" $ | nindent 12 }}
            {{- range $pool.volumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        - {name: cache, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
        - name: join
          secret: {secretName: {{ $pool.joinSecret | quote }}, defaultMode: 0440}
        {{- include "faultline.caVolume" $ | nindent 8 }}
        {{- range $pool.volumes }}
        - {{ toJson . }}
        {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name }}
  labels: {{- include "faultline.labels" $self | nindent 4 }}
spec:
  maxUnavailable: {{ $pool.maxUnavailable }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "faultline.selector" $self | nindent 6 }}
      faultline/pool: {{ $poolName | quote }}
{{- end }}
