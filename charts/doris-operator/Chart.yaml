apiVersion: v2
name: doris-operator
description: Runs Apache Doris clusters, and changes them without losing a tablet.
type: application
version: 0.2.0
appVersion: 0.2.0
keywords: [doris, operator]
dependencies:
  # charts/common is a link to the library chart, so there is nothing to download.
  - name: common
    version: 0.1.0
