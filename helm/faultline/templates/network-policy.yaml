{{- if .Values.networkPolicy.enabled }}
# Tests have no network. A `setup` step may use the pod's network, which this policy restricts.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "faultline.name" . }}-runners
  labels: {{- include "faultline.labels" (list . "runner") | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "faultline.selector" (list . "runner") | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: http}]
  egress:
    - to:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: kube-system}
          podSelector:
            matchLabels: {k8s-app: kube-dns}
      ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    # The coordinator may belong to another release, in any namespace.
    - to:
        - namespaceSelector: {}
          podSelector:
            matchLabels:
              app.kubernetes.io/name: faultline
              app.kubernetes.io/component: coordinator
      ports: [{port: 7400}]
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: {{ toJson .Values.networkPolicy.blockedIPv4 }}
    {{- range .Values.networkPolicy.extraEgress }}
    - {{ toJson . }}
    {{- end }}
{{- end }}
