apiVersion: doris.selectdb.com/v1
kind: DorisCluster
metadata:
  name: full
  annotations: {apache.doris.fe/restartedAt: "2026-01-01T00:00:00Z"}
spec:
  authSecret: login
  rootPasswordSecretRef: {name: root}
  enableRestartWhenConfigChange: true
  kerberosInfo: {krb5ConfigMap: krb5, keytabSecretName: keytab}
  sharedPersistentVolumeClaims:
    - {persistentVolumeClaimName: drivers, mountPath: /drivers, supportComponents: [fe, be]}
  feSpec:
    image: apache/doris:fe-2.1.8
    replicas: 4
    requests: {cpu: 8, memory: 16Gi}
    configMapInfo: {configMapName: conf}
    service: {type: NodePort, servicePorts: [{targetPort: 9130, nodePort: 30130}]}
    persistentVolumes:
      - {name: meta, persistentVolumeClaimSpec: {resources: {requests: {storage: 100Gi}}}}
  beSpec:
    image: apache/doris:be-2.1.8
    replicas: 3
    enableFeAffinity: true
    enableWorkloadGroup: true
    configMapInfo: {configMapName: conf}
    envVars: [{name: TZ, value: UTC}]
    persistentVolumes:
      - {name: storage, persistentVolumeClaimSpec: {resources: {requests: {storage: 1Ti}}}}
  cnSpec:
    image: apache/doris:be-2.1.8
    configMapInfo: {configMapName: cn}
    autoScalingPolicy: {minReplicas: 1, maxReplicas: 8}
  brokerSpec:
    image: apache/doris:broker-2.1.8
---
apiVersion: v1
kind: ConfigMap
metadata: {name: conf}
data:
  fe.conf: |
    enable_fqdn_mode = true
    query_port = 9130
    meta_dir = /meta
  be.conf: |
    storage_root_path = /data/hot,medium:ssd;/data/cold,medium:hdd
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: cn}, data: {be.conf: be_node_role = computation}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: krb5}, data: {krb5.conf: ""}}
---
{apiVersion: v1, kind: Secret, metadata: {name: keytab}}
---
{apiVersion: v1, kind: Secret, metadata: {name: login}, data: {username: b3Bz, password: c2FtcGxl}}
---
{apiVersion: v1, kind: Secret, metadata: {name: root}, data: {password: c2FtcGxl}}
