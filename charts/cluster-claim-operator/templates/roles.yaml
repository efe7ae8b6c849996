{{/* For people. Bind the first two in a namespace, or in all. */}}
{{- define "role.requester" -}}
- {apiGroups: [claim.tmax.io], resources: [clusterclaims, clusterupdateclaims], verbs: [get, list, watch, create, update, patch, delete]}
- {apiGroups: [cluster.tmax.io], resources: [clustermanagers], verbs: [get, list, watch, delete]}
{{- end }}

{{- define "role.approver" -}}
- {apiGroups: [claim.tmax.io, cluster.tmax.io], resources: [clusterclaims, clusterupdateclaims, clustermanagers], verbs: [get, list, watch]}
- {apiGroups: [claim.tmax.io], resources: [clusterclaims/status, clusterupdateclaims/status], verbs: [get, update, patch]}
{{- end }}

{{- define "role.kubeconfig" -}}
- {apiGroups: [certificates.k8s.io], resources: [certificatesigningrequests], verbs: [create, get]}
- {apiGroups: [claims.quartet.dev], resources: [clusterclaimpolicies], verbs: [get, list]}
{{- end }}

{{- range $role := list "requester" "approver" "kubeconfig" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "common.name" $ }}-{{ $role }}
  labels:
    {{- include "common.labels" $ | nindent 4 }}
rules:
  {{- include (print "role." $role) $ | nindent 2 }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ include "common.name" . }}-kubeconfig
  labels:
    {{- include "common.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ include "common.name" . }}-kubeconfig}
subjects: {{ toJson .Values.kubeconfigSubjects }}
