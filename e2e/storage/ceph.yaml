# A throw-away Ceph, whose data is in memory. Its clients run here too.
apiVersion: v1
kind: Pod
metadata: {name: ceph, namespace: ceph}
spec:
  nodeSelector: {node-role.kubernetes.io/control-plane: ""}
  tolerations: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]
  terminationGracePeriodSeconds: 1
  containers:
    - name: ceph
      image: PROVIDER_IMAGE
      command: [bash, -c, "bash /script/ceph-up start /tmp/ceph && touch /tmp/ready && exec sleep infinity"]
      env:
        - {name: CEPH_CONF, value: /tmp/ceph/ceph.conf}
        - {name: CEPH_UP_PORT, value: "3300"}
        - {name: CEPH_UP_ADDRESS, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
      resources: {requests: {cpu: 100m}}
      readinessProbe: {exec: {command: [test, -e, /tmp/ready]}, periodSeconds: 3, timeoutSeconds: 10}
      volumeMounts: [{name: script, mountPath: /script}]
  volumes: [{name: script, configMap: {name: ceph-up}}]
