apiVersion: v2
name: storage-client-operator
description: Gives a cluster Ceph storage from a remote provider, and can run that provider.
type: application
version: 0.2.0
appVersion: 0.2.0
keywords: [ceph, csi, operator]
dependencies:
  # charts/common is a link to the library chart, so there is nothing to download.
  - name: common
    version: 0.1.0
