# Scheduling and sizing for a cluster that matters. Add the TLS settings of etcd-tls.yaml.
apiVersion: druid.gardener.cloud/v1alpha1
kind: Etcd
metadata:
  name: production
  annotations:
    # Lets a node drain evict a member that is already broken.
    resources.druid.gardener.cloud/allow-unhealthy-pod-eviction: ""
spec:
  replicas: 3

  # Three times the quota. etcd waits for the disk on every write, so name a class of SSDs that
  # allows expansion. The class cannot be changed later.
  storageCapacity: 24Gi
  # storageClass: ssd

  # Keeps members from being evicted for lesser pods.
  # priorityClassName: databases

  etcd:
    # Pinned, so that the version changes only when you change it.
    image: gcr.io/etcd-development/etcd:v3.6.17
    quota: 8Gi
    metrics: extensive
    # No CPU limit: a throttled leader misses heartbeats and is voted out.
    resources:
      requests:
        cpu: 500m
        memory: 2Gi
      limits:
        memory: 10Gi

  # Keep an hour of history for watchers to catch up from.
  sharedConfig:
    autoCompactionMode: periodic
    autoCompactionRetention: 1h

  schedulingConstraints:
    # Never two members on one node.
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector:
              matchLabels:
                app.kubernetes.io/part-of: production
    # One member in each zone, as far as there are zones.
    topologySpreadConstraints:
      - topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels:
            app.kubernetes.io/part-of: production
    # For nodes set aside with: kubectl taint node NAME dedicated=etcd:NoSchedule
    tolerations:
      - key: dedicated
        value: etcd
        effect: NoSchedule
