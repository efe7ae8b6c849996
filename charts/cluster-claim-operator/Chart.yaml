apiVersion: v2
name: cluster-claim-operator
description: Makes Kubernetes clusters on request, once a policy or a person has approved.
type: application
version: 0.2.0
appVersion: 0.2.0
keywords: [cluster-api, operator]
dependencies:
  # charts/common is a link to the library chart, so there is nothing to download.
  - name: common
    version: 0.1.0
