- allowHostDirVolumePlugin: true
  allowHostIPC: false
  allowHostNetwork: true
  allowHostPID: true
  allowHostPorts: true
  allowPrivilegedContainer: true
  allowedCapabilities:
  - SYS_ADMIN
  apiVersion: security.openshift.io/v1
  fsGroup:
    type: RunAsAny
  kind: SecurityContextConstraints
  metadata:
    name: ocs-csi-scc
  readOnlyRootFilesystem: false
  runAsUser:
    type: RunAsAny
  seLinuxContext:
    type: RunAsAny
  supplementalGroups:
    type: RunAsAny
  users:
  - system:serviceaccount:storage:ocs-client-operator-csi-rbd-provisioner-sa
  - system:serviceaccount:storage:ocs-client-operator-csi-rbd-plugin-sa
  - system:serviceaccount:storage:ocs-client-operator-csi-cephfs-provisioner-sa
  - system:serviceaccount:storage:ocs-client-operator-csi-cephfs-plugin-sa
  volumes:
  - configMap
  - emptyDir
  - hostPath
  - projected
- apiVersion: storage.k8s.io/v1
  kind: CSIDriver
  metadata:
    name: openshift-storage.rbd.csi.ceph.com
  spec:
    attachRequired: true
    fsGroupPolicy: File
    podInfoOnMount: true
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: csi-rbdplugin-provisioner
    namespace: storage
  spec:
    replicas: 2
    selector:
      matchLabels:
        app: csi-rbdplugin-provisioner
    template:
      metadata:
        annotations:
          config.alpha.linkerd.io/proxy-enable-native-sidecar: "true"
          config.beta.linkerd.io/proxy-enable-native-sidecar: "true"
          config.linkerd.io/proxy-enable-native-sidecar: "true"
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          app: csi-rbdplugin-provisioner
      spec:
        containers:
        - args:
          - --csi-address=unix:///csi/csi-provisioner.sock
          - --timeout=150s
          - --leader-election=true
          - --default-fstype=ext4
          - --retry-interval-start=500ms
          - --extra-create-metadata=true
          - --feature-gates=Topology=false
          image: registry.k8s.io/sig-storage/csi-provisioner:v6.2.0
          name: csi-provisioner
          resources:
            requests:
              cpu: 10m
              memory: 128Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
          volumeMounts:
          - mountPath: /csi
            name: socket-dir
        - args:
          - --csi-address=unix:///csi/csi-provisioner.sock
          - --timeout=150s
          - --leader-election=true
          image: registry.k8s.io/sig-storage/csi-attacher:v4.12.0
          name: csi-attacher
          resources:
            requests:
              cpu: 10m
              memory: 128Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
          volumeMounts:
          - mountPath: /csi
            name: socket-dir
        - args:
          - --csi-address=unix:///csi/csi-provisioner.sock
          - --timeout=150s
          - --leader-election=true
          - --handle-volume-inuse-error=false
          image: registry.k8s.io/sig-storage/csi-resizer:v2.1.0
          name: csi-resizer
          resources:
            requests:
              cpu: 10m
              memory: 128Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
          volumeMounts:
          - mountPath: /csi
            name: socket-dir
        - args:
          - --csi-address=unix:///csi/csi-provisioner.sock
          - --timeout=150s
          - --leader-election=true
          - --extra-create-metadata=true
          image: registry.k8s.io/sig-storage/csi-snapshotter:v8.5.0
          name: csi-snapshotter
          resources:
            requests:
              cpu: 10m
              memory: 128Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
          volumeMounts:
          - mountPath: /csi
            name: socket-dir
        - args:
          - --type=rbd
          - --drivername=openshift-storage.rbd.csi.ceph.com
          - --nodeid=$(NODE_ID)
          - --endpoint=unix:///csi/csi-provisioner.sock
          - --pidlimit=-1
          - --csi-addons-endpoint=unix:///csi/csi-addons.sock
          - --enable-fencing=true
          - --controllerserver=true
          env:
          - name: NODE_ID
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: spec.nodeName
          - name: POD_IP
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: status.podIP
          - name: POD_NAMESPACE
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
          image: example.test/cephcsi:1
          name: csi-rbdplugin
          resources:
            requests:
              cpu: 10m
              memory: 128Mi
          securityContext:
            allowPrivilegeEscalation: false
          volumeMounts:
          - mountPath: /csi
            name: socket-dir
          - mountPath: /etc/ceph-csi-config
            name: ceph-csi-configs
          - mountPath: /tmp/csi/keys
            name: keys
          - mountPath: /etc/ceph-csi-encryption-kms-config
            name: ceph-csi-kms-config
          - mountPath: /run/secrets/tokens
            name: oidc-token
        - args:
          - --node-id=$(NODE_ID)
          - --csi-addons-address=unix:///csi/csi-addons.sock
          - --controller-port=9070
          - --pod=$(POD_NAME)
          - --namespace=$(POD_NAMESPACE)
          - --pod-uid=$(POD_UID)
          env:
          - name: NODE_ID
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: spec.nodeName
          - name: POD_NAME
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: metadata.name
          - name: POD_NAMESPACE
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
          - name: POD_UID
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: metadata.uid
          image: quay.io/csiaddons/k8s-sidecar:v0.14.0
          name: csi-addons
          resources:
            requests:
              cpu: 10m
              memory: 128Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
          volumeMounts:
          - mountPath: /csi
            name: socket-dir
        nodeSelector:
          disk: remote
        priorityClassName: system-cluster-critical
        serviceAccountName: ocs-client-operator-csi-rbd-provisioner-sa
        tolerations:
        - effect: ""
          key: storage
          operator: Exists
          value: ""
        topologySpreadConstraints:
        - labelSelector:
            matchLabels:
              app: csi-rbdplugin-provisioner
          maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
        volumes:
        - emptyDir:
            medium: Memory
          name: socket-dir
        - configMap:
            name: ceph-csi-configs
            optional: false
          name: ceph-csi-configs
        - emptyDir:
            medium: Memory
          name: keys
        - configMap:
            name: ceph-csi-kms-config
            optional: true
          name: ceph-csi-kms-config
        - name: oidc-token
          projected:
            sources:
            - serviceAccountToken:
                audience: ceph-csi-kms
                expirationSeconds: 3600
                path: oidc-token
- apiVersion: apps/v1
  kind: DaemonSet
  metadata:
    name: csi-rbdplugin
    namespace: storage
  spec:
    selector:
      matchLabels:
        app: csi-rbdplugin
    template:
      metadata:
        labels:
          app: csi-rbdplugin
      spec:
        containers:
        - args:
          - --type=rbd
          - --drivername=openshift-storage.rbd.csi.ceph.com
          - --nodeid=$(NODE_ID)
          - --endpoint=unix:///csi/csi.sock
          - --pidlimit=-1
          - --csi-addons-endpoint=unix:///csi/csi-addons.sock
          - --enable-fencing=true
          - --nodeserver=true
          - --stagingpath=/data/kubelet/plugins/kubernetes.io/csi/
          env:
          - name: NODE_ID
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: spec.nodeName
          - name: POD_IP
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: status.podIP
          - name: POD_NAMESPACE
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
          image: example.test/cephcsi:1
          name: csi-rbdplugin
          resources:
            requests:
              cpu: 10m
              memory: 128Mi
          securityContext:
            privileged: true
          volumeMounts:
          - mountPath: /csi
            name: socket-dir
          - mountPath: /etc/ceph-csi-config
            name: ceph-csi-configs
          - mountPath: /tmp/csi/keys
            name: keys
          - mountPath: /etc/ceph-csi-encryption-kms-config
            name: ceph-csi-kms-config
          - mountPath: /run/secrets/tokens
            name: oidc-token
          - mountPath: /dev
            name: host-dev
            readOnly: false
          - mountPath: /sys
            name: host-sys
            readOnly: false
          - mountPath: /lib/modules
            name: host-modules
            readOnly: true
          - mountPath: /run/mount
            name: host-mount
            readOnly: false
          - mountPath: /data/kubelet/plugins
            mountPropagation: Bidirectional
            name: host-plugins
            readOnly: false
          - mountPath: /data/kubelet/pods
            mountPropagation: Bidirectional
            name: host-pods
            readOnly: false
        - args:
          - --csi-address=/csi/csi.sock
          - --kubelet-registration-path=/data/kubelet/plugins/openshift-storage.rbd.csi.ceph.com/csi.sock
          image: registry.k8s.io/sig-storage/csi-node-driver-registrar:v2.17.0
          name: csi-driver-registrar
          resources:
            requests:
              cpu: 10m
              memory: 128Mi
          securityContext:
            privileged: true
          volumeMounts:
          - mountPath: /csi
            name: socket-dir
          - mountPath: /registration
            name: registration
        - args:
          - --node-id=$(NODE_ID)
          - --csi-addons-address=unix:///csi/csi-addons.sock
          - --controller-port=9070
          - --pod=$(POD_NAME)
          - --namespace=$(POD_NAMESPACE)
          - --pod-uid=$(POD_UID)
          - --stagingpath=/data/kubelet/plugins/kubernetes.io/csi/
          env:
          - name: NODE_ID
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: spec.nodeName
          - name: POD_NAME
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: metadata.name
          - name: POD_NAMESPACE
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
          - name: POD_UID
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: metadata.uid
          image: quay.io/csiaddons/k8s-sidecar:v0.14.0
          name: csi-addons
          resources:
            requests:
              cpu: 10m
              memory: 128Mi
          securityContext:
            privileged: true
          volumeMounts:
          - mountPath: /csi
            name: socket-dir
        dnsPolicy: ClusterFirstWithHostNet
        hostNetwork: true
        hostPID: true
        nodeSelector:
          disk: remote
        priorityClassName: system-node-critical
        serviceAccountName: ocs-client-operator-csi-rbd-plugin-sa
        tolerations:
        - effect: ""
          key: storage
          operator: Exists
          value: ""
        volumes:
        - hostPath:
            path: /data/kubelet/plugins/openshift-storage.rbd.csi.ceph.com
            type: DirectoryOrCreate
          name: socket-dir
        - hostPath:
            path: /data/kubelet/plugins_registry
            type: Directory
          name: registration
        - configMap:
            name: ceph-csi-configs
            optional: false
          name: ceph-csi-configs
        - emptyDir:
            medium: Memory
          name: keys
        - configMap:
            name: ceph-csi-kms-config
            optional: true
          name: ceph-csi-kms-config
        - name: oidc-token
          projected:
            sources:
            - serviceAccountToken:
                audience: ceph-csi-kms
                expirationSeconds: 3600
                path: oidc-token
        - hostPath:
            path: /dev
            type: ""
          name: host-dev
        - hostPath:
            path: /sys
            type: ""
          name: host-sys
        - hostPath:
            path: /lib/modules
            type: ""
          name: host-modules
        - hostPath:
            path: /run/mount
            type: ""
          name: host-mount
        - hostPath:
            path: /data/kubelet/plugins
            type: ""
          name: host-plugins
        - hostPath:
            path: /data/kubelet/pods
            type: ""
          name: host-pods
- apiVersion: storage.k8s.io/v1
  kind: CSIDriver
  metadata:
    name: openshift-storage.cephfs.csi.ceph.com
  spec:
    attachRequired: true
    fsGroupPolicy: File
    podInfoOnMount: true
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: csi-cephfsplugin-provisioner
    namespace: storage
  spec:
    replicas: 2
    selector:
      matchLabels:
        app: csi-cephfsplugin-provisioner
    template:
      metadata:
        annotations:
          config.alpha.linkerd.io/proxy-enable-native-sidecar: "true"
          config.beta.linkerd.io/proxy-enable-native-sidecar: "true"
          config.linkerd.io/proxy-enable-native-sidecar: "true"
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          app: csi-cephfsplugin-provisioner
      spec:
        containers:
        - args:
          - --csi-address=unix:///csi/csi-provisioner.sock
          - --timeout=150s
          - --leader-election=true
          - --default-fstype=ext4
          - --retry-interval-start=500ms
          - --extra-create-metadata=true
          - --feature-gates=Topology=false
          image: registry.k8s.io/sig-storage/csi-provisioner:v6.2.0
          name: csi-provisioner
          resources:
            requests:
              cpu: 10m
              memory: 128Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
          volumeMounts:
          - mountPath: /csi
            name: socket-dir
        - args:
          - --csi-address=unix:///csi/csi-provisioner.sock
          - --timeout=150s
          - --leader-election=true
          image: registry.k8s.io/sig-storage/csi-attacher:v4.12.0
          name: csi-attacher
          resources:
            requests:
              cpu: 10m
              memory: 128Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
          volumeMounts:
          - mountPath: /csi
            name: socket-dir
        - args:
          - --csi-address=unix:///csi/csi-provisioner.sock
          - --timeout=150s
          - --leader-election=true
          - --handle-volume-inuse-error=false
          image: registry.k8s.io/sig-storage/csi-resizer:v2.1.0
          name: csi-resizer
          resources:
            requests:
              cpu: 10m
              memory: 128Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
          volumeMounts:
          - mountPath: /csi
            name: socket-dir
        - args:
          - --csi-address=unix:///csi/csi-provisioner.sock
          - --timeout=150s
          - --leader-election=true
          - --extra-create-metadata=true
          image: registry.k8s.io/sig-storage/csi-snapshotter:v8.5.0
          name: csi-snapshotter
          resources:
            requests:
              cpu: 10m
              memory: 128Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
          volumeMounts:
          - mountPath: /csi
            name: socket-dir
        - args:
          - --type=cephfs
          - --drivername=openshift-storage.cephfs.csi.ceph.com
          - --nodeid=$(NODE_ID)
          - --endpoint=unix:///csi/csi-provisioner.sock
          - --pidlimit=-1
          - --controllerserver=true
          env:
          - name: NODE_ID
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: spec.nodeName
          - name: POD_IP
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: status.podIP
          - name: POD_NAMESPACE
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
          image: example.test/cephcsi:1
          name: csi-cephfsplugin
          resources:
            requests:
              cpu: 10m
              memory: 128Mi
          securityContext:
            allowPrivilegeEscalation: false
          volumeMounts:
          - mountPath: /csi
            name: socket-dir
          - mountPath: /etc/ceph-csi-config
            name: ceph-csi-configs
          - mountPath: /tmp/csi/keys
            name: keys
        nodeSelector:
          disk: remote
        priorityClassName: system-cluster-critical
        serviceAccountName: ocs-client-operator-csi-cephfs-provisioner-sa
        tolerations:
        - effect: ""
          key: storage
          operator: Exists
          value: ""
        topologySpreadConstraints:
        - labelSelector:
            matchLabels:
              app: csi-cephfsplugin-provisioner
          maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
        volumes:
        - emptyDir:
            medium: Memory
          name: socket-dir
        - configMap:
            name: ceph-csi-configs
            optional: false
          name: ceph-csi-configs
        - emptyDir:
            medium: Memory
          name: keys
- apiVersion: apps/v1
  kind: DaemonSet
  metadata:
    name: csi-cephfsplugin
    namespace: storage
  spec:
    selector:
      matchLabels:
        app: csi-cephfsplugin
    template:
      metadata:
        labels:
          app: csi-cephfsplugin
      spec:
        containers:
        - args:
          - --type=cephfs
          - --drivername=openshift-storage.cephfs.csi.ceph.com
          - --nodeid=$(NODE_ID)
          - --endpoint=unix:///csi/csi.sock
          - --pidlimit=-1
          - --nodeserver=true
          env:
          - name: NODE_ID
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: spec.nodeName
          - name: POD_IP
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: status.podIP
          - name: POD_NAMESPACE
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
          image: example.test/cephcsi:1
          name: csi-cephfsplugin
          resources:
            requests:
              cpu: 10m
              memory: 128Mi
          securityContext:
            privileged: true
          volumeMounts:
          - mountPath: /csi
            name: socket-dir
          - mountPath: /etc/ceph-csi-config
            name: ceph-csi-configs
          - mountPath: /tmp/csi/keys
            name: keys
          - mountPath: /dev
            name: host-dev
            readOnly: false
          - mountPath: /sys
            name: host-sys
            readOnly: false
          - mountPath: /lib/modules
            name: host-modules
            readOnly: true
          - mountPath: /run/mount
            name: host-mount
            readOnly: false
          - mountPath: /data/kubelet/plugins
            mountPropagation: Bidirectional
            name: host-plugins
            readOnly: false
          - mountPath: /data/kubelet/pods
            mountPropagation: Bidirectional
            name: host-pods
            readOnly: false
        - args:
          - --csi-address=/csi/csi.sock
          - --kubelet-registration-path=/data/kubelet/plugins/openshift-storage.cephfs.csi.ceph.com/csi.sock
          image: registry.k8s.io/sig-storage/csi-node-driver-registrar:v2.17.0
          name: csi-driver-registrar
          resources:
            requests:
              cpu: 10m
              memory: 128Mi
          securityContext:
            privileged: true
          volumeMounts:
          - mountPath: /csi
            name: socket-dir
          - mountPath: /registration
            name: registration
        dnsPolicy: ClusterFirstWithHostNet
        hostNetwork: true
        nodeSelector:
          disk: remote
        priorityClassName: system-node-critical
        serviceAccountName: ocs-client-operator-csi-cephfs-plugin-sa
        tolerations:
        - effect: ""
          key: storage
          operator: Exists
          value: ""
        volumes:
        - hostPath:
            path: /data/kubelet/plugins/openshift-storage.cephfs.csi.ceph.com
            type: DirectoryOrCreate
          name: socket-dir
        - hostPath:
            path: /data/kubelet/plugins_registry
            type: Directory
          name: registration
        - configMap:
            name: ceph-csi-configs
            optional: false
          name: ceph-csi-configs
        - emptyDir:
            medium: Memory
          name: keys
        - hostPath:
            path: /dev
            type: ""
          name: host-dev
        - hostPath:
            path: /sys
            type: ""
          name: host-sys
        - hostPath:
            path: /lib/modules
            type: ""
          name: host-modules
        - hostPath:
            path: /run/mount
            type: ""
          name: host-mount
        - hostPath:
            path: /data/kubelet/plugins
            type: ""
          name: host-plugins
        - hostPath:
            path: /data/kubelet/pods
            type: ""
          name: host-pods
- apiVersion: monitoring.coreos.com/v1
  kind: PrometheusRule
  metadata:
    labels:
      team: storage
    name: prometheus-pvc-rules
    namespace: storage
  spec:
    groups:
    - name: volume-usage
      rules:
      - alert: PersistentVolumeUsageNearFull
        annotations:
          description: Claim {{ $labels.namespace }}/{{ $labels.persistentvolumeclaim
            }} is over 75% full. Grow it, or delete data.
        expr: |-
          kubelet_volume_stats_used_bytes / kubelet_volume_stats_capacity_bytes > 75 / 100
          and on (namespace, persistentvolumeclaim) (kube_persistentvolumeclaim_info and on (storageclass) kube_storageclass_info{provisioner=~"openshift-storage.rbd.csi.ceph.com|openshift-storage.cephfs.csi.ceph.com"})
        for: 5s
        labels:
          severity: warning
      - alert: PersistentVolumeUsageCritical
        annotations:
          description: Claim {{ $labels.namespace }}/{{ $labels.persistentvolumeclaim
            }} is over 85% full. Grow it, or delete data.
        expr: |-
          kubelet_volume_stats_used_bytes / kubelet_volume_stats_capacity_bytes > 85 / 100
          and on (namespace, persistentvolumeclaim) (kube_persistentvolumeclaim_info and on (storageclass) kube_storageclass_info{provisioner=~"openshift-storage.rbd.csi.ceph.com|openshift-storage.cephfs.csi.ceph.com"})
        for: 5s
        labels:
          severity: critical
- apiVersion: v1
  data:
    nginx.conf: |
      pid /tmp/nginx.pid;
      error_log stderr;
      events {}
      http {
        include /etc/nginx/mime.types;
        access_log off;
        client_body_temp_path /tmp/body;
        proxy_temp_path /tmp/proxy;
        fastcgi_temp_path /tmp/fastcgi;
        uwsgi_temp_path /tmp/uwsgi;
        scgi_temp_path /tmp/scgi;
        server {
          listen 9001 ssl;
          ssl_certificate /var/serving-cert/tls.crt;
          ssl_certificate_key /var/serving-cert/tls.key;
          root /opt/app-root/src;
          add_header Cache-Control no-cache;
        }
      }
  kind: ConfigMap
  metadata:
    name: odf-client-console
    namespace: storage
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      service.beta.openshift.io/serving-cert-secret-name: odf-client-console
    name: ocs-client-operator-console
    namespace: storage
  spec:
    ports:
    - name: console-port
      port: 9001
    selector:
      app: odf-client-console
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: odf-client-console
    namespace: storage
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: odf-client-console
    template:
      metadata:
        annotations:
          config.alpha.linkerd.io/proxy-enable-native-sidecar: "true"
          config.beta.linkerd.io/proxy-enable-native-sidecar: "true"
          config.linkerd.io/proxy-enable-native-sidecar: "true"
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          app: odf-client-console
      spec:
        automountServiceAccountToken: false
        containers:
        - image: example.test/console:1
          name: console
          ports:
          - containerPort: 9001
          volumeMounts:
          - mountPath: /etc/nginx/nginx.conf
            name: odf-client-console
            subPath: nginx.conf
          - mountPath: /var/serving-cert
            name: certificate
        volumes:
        - configMap:
            name: odf-client-console
            optional: false
          name: odf-client-console
        - name: certificate
          secret:
            secretName: odf-client-console
- apiVersion: console.openshift.io/v1
  kind: ConsolePlugin
  metadata:
    name: odf-client-console
  spec:
    backend:
      service:
        basePath: /
        name: ocs-client-operator-console
        namespace: storage
        port: 9001
      type: Service
    displayName: Storage clients
