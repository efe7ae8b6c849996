apiVersion: v2
name: etcd-druid
description: Runs etcd clusters from Etcd resources, without losing quorum or a write.
type: application
version: 0.2.0
appVersion: 0.2.0
keywords: [etcd, operator]
dependencies:
  # charts/common is a link to the library chart, so there is nothing to download.
  - name: common
    version: 0.1.0
