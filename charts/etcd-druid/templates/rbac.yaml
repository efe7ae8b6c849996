{{- define "operator.rules" -}}
- apiGroups: [druid.gardener.cloud]
  resources: [etcds, etcdopstasks, etcdcopybackupstasks]
  verbs: [get, list, watch, patch]
# A finished task is deleted when its time to live has passed.
- apiGroups: [druid.gardener.cloud]
  resources: [etcdopstasks]
  verbs: [delete]
- apiGroups: [druid.gardener.cloud]
  resources: [etcds/status, etcdopstasks/status, etcdcopybackupstasks/status]
  verbs: [update, patch]
- apiGroups: [druid.gardener.cloud]
  resources: [etcds/finalizers, etcdopstasks/finalizers, etcdcopybackupstasks/finalizers]
  verbs: [update]
- apiGroups: [""]
  resources: [serviceaccounts, services, configmaps]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [apps]
  resources: [statefulsets]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [batch]
  resources: [jobs]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [policy]
  resources: [poddisruptionbudgets]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [""]
  resources: [pods, persistentvolumeclaims]
  verbs: [get, list, watch, patch, delete]
# Patching a Secret is for the finalizer that keeps it while an Etcd refers to it.
- apiGroups: [""]
  resources: [secrets]
  verbs: [get, list, watch, patch]
- apiGroups: [events.k8s.io]
  resources: [events]
  verbs: [create, patch]
{{- end }}

{{- define "operator.clusterRules" -}}
- apiGroups: [storage.k8s.io]
  resources: [storageclasses]
  verbs: [get]
{{- end }}

{{- include "common.rbac" . }}
