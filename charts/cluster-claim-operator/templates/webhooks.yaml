{{- define "operator.webhooks" -}}
# Approvals rest on this, so it has no switch and fails closed.
mutating:
  - name: admit.claims.quartet.dev
    path: /admit
    failurePolicy: Fail
    reinvocationPolicy: Never
    timeoutSeconds: 10
    matchConditions:
      - name: not-the-operator
        expression: request.userInfo.username != "system:serviceaccount:{{ .Release.Namespace }}:{{ include "common.name" . }}"
    rules:
      - {apiGroups: [claim.tmax.io], apiVersions: [v1alpha1], resources: [clusterclaims, clusterupdateclaims], operations: [CREATE, UPDATE, DELETE]}
      - {apiGroups: [claim.tmax.io], apiVersions: [v1alpha1], resources: [clusterclaims/status, clusterupdateclaims/status], operations: [CREATE, UPDATE]}
      - {apiGroups: [cluster.tmax.io], apiVersions: [v1alpha1], resources: [clustermanagers, clustermanagers/status], operations: [CREATE, UPDATE]}
# The operator labels the namespaces that hold clusters, so that deleting any other never waits for it.
validating:
  - name: namespaces.claims.quartet.dev
    path: /namespaces
    failurePolicy: Fail
    timeoutSeconds: 10
    objectSelector:
      matchLabels: {claims.quartet.dev/guarded: "true"}
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [DELETE]}
{{- end }}

{{- include "common.webhooks" . }}
