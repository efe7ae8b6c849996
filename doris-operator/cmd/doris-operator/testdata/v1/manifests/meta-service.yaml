apiVersion: disaggregated.metaservice.doris.com/v1
kind: DorisDisaggregatedMetaService
metadata: {name: meta}
spec:
  fdb:
    image: foundationdb/foundationdb:7.1.38
    sidecarImage: foundationdb/foundationdb-kubernetes-sidecar:7.1.36-1
    requests: {cpu: 2, memory: 8Gi}
    volumeClaimTemplate:
      spec: {resources: {requests: {storage: 200Gi}}}
  ms: {image: "selectdb/doris.ms-ubuntu:3.0.0"}
  recycler: {image: "selectdb/doris.ms-ubuntu:3.0.0"}
---
apiVersion: disaggregated.cluster.doris.com/v1
kind: DorisDisaggregatedCluster
metadata: {name: early}
spec:
  disMS: {name: meta}
  instanceConfigMap: instance
  feSpec: {image: "selectdb/doris.fe-ubuntu:3.0.0"}
  computeClusters:
    - {name: queries, image: "selectdb/doris.be-ubuntu:3.0.0"}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: instance}
data:
  instance.conf: |
    {"instance_id": "i1", "name": "one", "user_id": "u", "vault": {"obj_info": {
      "ak": "sample", "sk": "sample", "bucket": "b", "prefix": "p", "endpoint": "s3.example.test",
      "external_endpoint": "s3.example.test", "region": "r", "provider": "S3"}}}
