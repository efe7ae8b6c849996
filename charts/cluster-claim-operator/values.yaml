image:
  repository: ghcr.io/quartet-operators/cluster-claim-operator
  # Defaults to the chart's appVersion.
  tag: ""
  # A digest (sha256:...) takes the place of the tag.
  digest: ""
  pullPolicy: IfNotPresent
# Also the default of hosted control planes, which get copies of these Secrets.
imagePullSecrets: []

crds:
  # Install and upgrade the CRDs with the release.
  enabled: true
  # Leave the CRDs, and so every claim and cluster, in place on uninstall.
  keep: true

# Approve every valid claim that no policy refuses.
autoAdmit: false

# The providers' settings, under aws, vsphere and hosted. docs/cluster-claim-operator/configuration.md lists them.
config: {}

# Who may read the policies, and ask for a kubeconfig. Only a cluster's owner gets one.
kubeconfigSubjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated"}

# No claim can be written or decided while no replica runs, so run two in production.
replicas: 1
leaderElection: true

# For example --zap-log-level=debug.
extraArgs: []
extraEnv: []

resources:
  requests:
    cpu: 50m
    memory: 128Mi

podLabels: {}
podAnnotations: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
topologySpreadConstraints: []

# For the Prometheus operator, with the labels by which yours selects it.
serviceMonitor:
  enabled: false
  labels: {}
# Closes the metrics to all but these peers, and every port that need not be open.
networkPolicy:
  enabled: false
  metricsFrom: []
