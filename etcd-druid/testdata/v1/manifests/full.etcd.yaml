apiVersion: druid.gardener.cloud/v1alpha1
kind: Etcd
metadata:
  name: db
  namespace: blue
  annotations: {resources.druid.gardener.cloud/allow-unhealthy-pod-eviction: ""}
spec:
  replicas: 5
  labels: {team: blue}
  annotations: {owner: platform}
  priorityClassName: high
  runAsRoot: true
  memberNamePrefix: east
  storageClass: fast
  storageCapacity: 25Gi
  volumeClaimTemplate: main
  volumes: [{name: extra, emptyDir: {}}]
  schedulingConstraints:
    tolerations: [{key: database, operator: Exists}]
    topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}]
  sharedConfig: {autoCompactionMode: revision, autoCompactionRetention: "500"}
  backup:
    resources: {requests: {cpu: 10m}}
  etcd:
    image: example.invalid/etcd:v3.7.1
    resources: {limits: {memory: 4Gi}}
    env: [{name: GOGC, value: "50"}]
    volumeMounts: [{name: extra, mountPath: /extra}]
    clientPort: 3379
    serverPort: 3380
    wrapperPort: 3395
    quota: 2Gi
    metrics: extensive
    clientService: {labels: {exposed: "yes"}, annotations: {note: a}, trafficDistribution: PreferClose}
    clientUrlTls:
      tlsCASecretRef: {name: ca, dataKey: bundle.crt}
      serverTLSSecretRef: {name: server}
      clientTLSSecretRef: {name: client}
    peerUrlTls:
      tlsCASecretRef: {name: peer-ca}
      serverTLSSecretRef: {name: peer}
      skipClientSANVerification: true
    additionalAdvertisedURLs:
      peerURLs:
        members: [{name: east-db-0, urls: ["https://db-0.example.invalid:3380"]}]
