apiVersion: druid.gardener.cloud/v1alpha1
kind: Etcd
metadata:
  name: main
  namespace: team
spec:
  replicas: 3
  etcd:
    clientUrlTls:
      tlsCASecretRef: {name: ca}
      serverTLSSecretRef: {name: server}
      clientTLSSecretRef: {name: client}
  backup:
    store:
      provider: aws
      container: backups
      prefix: /team/main/
      secretRef: {name: s3}
    fullSnapshotSchedule: 0 */6 * * *
    deltaSnapshotRetentionPeriod: 48h
    garbageCollectionPolicy: Exponential
    snapshotCompaction: {eventsThreshold: 500000}
    env: [{name: HTTPS_PROXY, value: "http://proxy:3128"}]
    tls:
      tlsCASecretRef: {name: ca}
      serverTLSSecretRef: {name: metrics}
