# The images that members run unless their Etcd names others. To use a mirror, put entries with the
# same names in a file, and its path in IMAGEVECTOR_OVERWRITE.
images:
  - name: etcd
    repository: gcr.io/etcd-development/etcd
    tag: v3.6.17
  # Stands in for Gardener's etcd-wrapper, whose data is too old for etcd 3.6.
  - name: etcd-3.5
    repository: gcr.io/etcd-development/etcd
    tag: v3.5.36
  # Opens existing volumes that etcd 3.7 has written.
  - name: etcd-3.7
    repository: gcr.io/etcd-development/etcd
    tag: v3.7.4
  - name: etcd-agent
    repository: ghcr.io/quartet-operators/etcd-druid
    tag: 0.2.0
