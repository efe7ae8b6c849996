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
          - --type=rbd
          - --drivername=openshift-storage.rbd.csi.ceph.com
          - --nodeid=$(NODE_ID)
          - --endpoint=unix:///csi/csi-provisioner.sock
          - --pidlimit=-1
          - --csi-addons-endpoint=unix:///csi/csi-addons.sock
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
          image: quay.io/cephcsi/cephcsi:v3.17.0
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
        priorityClassName: system-cluster-critical
        serviceAccountName: ocs-client-operator-csi-rbd-provisioner-sa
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
          - --nodeserver=true
          - --stagingpath=/var/lib/kubelet/plugins/kubernetes.io/csi/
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
          image: quay.io/cephcsi/cephcsi:v3.17.0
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
          - mountPath: /var/lib/kubelet/plugins
            mountPropagation: Bidirectional
            name: host-plugins
            readOnly: false
          - mountPath: /var/lib/kubelet/pods
            mountPropagation: Bidirectional
            name: host-pods
            readOnly: false
        - args:
          - --csi-address=/csi/csi.sock
          - --kubelet-registration-path=/var/lib/kubelet/plugins/openshift-storage.rbd.csi.ceph.com/csi.sock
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
        hostPID: true
        priorityClassName: system-node-critical
        serviceAccountName: ocs-client-operator-csi-rbd-plugin-sa
        volumes:
        - hostPath:
            path: /var/lib/kubelet/plugins/openshift-storage.rbd.csi.ceph.com
            type: DirectoryOrCreate
          name: socket-dir
        - hostPath:
            path: /var/lib/kubelet/plugins_registry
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
            path: /var/lib/kubelet/plugins
            type: ""
          name: host-plugins
        - hostPath:
            path: /var/lib/kubelet/pods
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
          image: quay.io/cephcsi/cephcsi:v3.17.0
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
        priorityClassName: system-cluster-critical
        serviceAccountName: ocs-client-operator-csi-cephfs-provisioner-sa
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
          image: quay.io/cephcsi/cephcsi:v3.17.0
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
          - mountPath: /var/lib/kubelet/plugins
            mountPropagation: Bidirectional
            name: host-plugins
            readOnly: false
          - mountPath: /var/lib/kubelet/pods
            mountPropagation: Bidirectional
            name: host-pods
            readOnly: false
        - args:
          - --csi-address=/csi/csi.sock
          - --kubelet-registration-path=/var/lib/kubelet/plugins/openshift-storage.cephfs.csi.ceph.com/csi.sock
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
        priorityClassName: system-node-critical
        serviceAccountName: ocs-client-operator-csi-cephfs-plugin-sa
        volumes:
        - hostPath:
            path: /var/lib/kubelet/plugins/openshift-storage.cephfs.csi.ceph.com
            type: DirectoryOrCreate
          name: socket-dir
        - hostPath:
            path: /var/lib/kubelet/plugins_registry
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
            path: /var/lib/kubelet/plugins
            type: ""
          name: host-plugins
        - hostPath:
            path: /var/lib/kubelet/pods
            type: ""
          name: host-pods
