# docs/kubernetes.md explains the choices. The only Secret that the chart makes is the encryption key.

images:
  # Built by `make images`, and pushed to a registry of yours. Unset tag: the chart's appVersion.
  coordinator: localhost/faultline-coordinator
  runner: localhost/faultline-runner
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# How runners, backups and `helm test` reach the coordinator.
server:
  # Unset: this release's own Service. A runner-only install must set it.
  url: ""
  # A Secret whose ca.crt signed the coordinator's certificate. Unset: the system's authorities.
  caSecret: ""
  # For every pod, where the URL's name is not in the cluster's DNS.
  hostAliases: []

coordinator:
  enabled: true
  # A Secret of type kubernetes.io/tls. A renewed certificate is taken up without a restart.
  tlsSecret: faultline-tls
  # A Secret whose key `key` is the file that encrypts stored secrets. Unset: the chart makes one, and
  # keeps it after an uninstall. Set it if manifests are rendered without the cluster, as by Argo CD.
  encryptionKeySecret: ""
  # The console and the JSON API, on port 7402 of the Service, with that certificate.
  console:
    enabled: true
  # Flags of faultline-coordinator, without their dashes: {keep-logs: 14d, allow-private: [10.1.0.0/16]}
  settings: {}
  storage:
    size: 20Gi
    storageClass: ""
  service:
    type: ClusterIP
    clusterIP: ""
    annotations: {}
  resources:
    requests: {cpu: 250m, memory: 512Mi}
    limits: {memory: 2Gi}
  nodeSelector: {}
  tolerations: []

# One Deployment for each entry, which is laid over poolDefaults.
pools:
  default: {}

poolDefaults:
  enabled: true
  # A Secret whose key `token` is a reusable join token. Unset: faultline-join-POOL.
  joinSecret: ""
  # Required: where the runners may clone from. In a hosted pool, a folder must have {tenant} in it.
  allowRepos: []
  # An image with your test tools, built FROM the runner's. Unset: images.runner.
  image: ""
  replicas: 2
  slots: 2
  labels: []
  # userNamespace: no privileges, and no cgroups, so it serves one tenant only.
  # privileged: starts as root to take over its cgroup, and then drops every privilege.
  isolation: userNamespace
  # Such as gvisor or kata.
  runtimeClassName: ""
  # Flags of faultline-runner, as above. Slots times max-memory must stay below the pod's limit, or
  # one greedy test ends the whole pod.
  settings: {max-memory: 3GiB, max-disk: 5GiB}
  # As a container's: for a proxy, or for FAULTLINE_ settings from a Secret.
  env: []
  cacheSize: 20Gi
  # How long running tasks get to finish. What is left then is handed back, and costs no retry.
  drainSeconds: 600
  maxUnavailable: 1
  resources:
    # The disk holds the cache, and what each slot writes.
    requests: {cpu: "2", memory: 4Gi, ephemeral-storage: 30Gi}
    limits: {memory: 8Gi}
  nodeSelector: {}
  tolerations: []
  # For keys, fixtures and toolchains that the settings name.
  volumes: []
  volumeMounts: []
  # Needs KEDA, and a Prometheus that scrapes the coordinator. It takes the place of `replicas`.
  autoscaling:
    enabled: false
    minReplicas: 0
    maxReplicas: 10
    prometheusUrl: ""
    # The number of tasks that wait or run. Unset: this pool's, and those that ask for no pool.
    query: ""

networkPolicy:
  enabled: true
  # What runners, and so `setup` steps, may not reach. Add the cluster's ranges if they are public.
  blockedIPv4:
    - 0.0.0.0/8
    - 10.0.0.0/8
    - 100.64.0.0/10
    - 168.63.129.16/32
    - 169.254.0.0/16
    - 172.16.0.0/12
    - 192.0.0.0/24
    - 192.168.0.0/16
    - 198.18.0.0/15
  # Further egress rules for runners, such as for a private git server.
  extraEgress: []

backup:
  enabled: false
  schedule: "17 3 * * *"
  # A Secret whose key `token` is an operator's.
  tokenSecret: faultline-backup-token
  # A PersistentVolumeClaim of yours, which should not share a disk with the coordinator's.
  claim: faultline-backups
  keep: 14

monitoring:
  # These two need the Prometheus operator.
  serviceMonitor: false
  alerts: false
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard: false
  # For all three, such as the label that your Prometheus selects by.
  labels: {}
