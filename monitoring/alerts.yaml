groups:
  - name: quartet
    rules:
      - alert: QuartetStalled
        expr: time() - quartet_resource_stalled_since_seconds{kind!~"ClusterClaim|ClusterUpdateClaim"} > 900
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} has needed a person for 15 minutes."
          runbook_url: https://github.com/quartet-operators/quartet/blob/main/docs/monitoring.md#quartetstalled
      - alert: QuartetNotReady
        expr: max without (condition) (quartet_resource_condition{condition="Ready",kind=~"Etcd|Doris.*|StorageClient|DriverSet|ClusterManager"}) == 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} has not been ready for an hour."
          runbook_url: https://github.com/quartet-operators/quartet/blob/main/docs/monitoring.md#quartetnotready
      - alert: QuartetEtcdQuorumLost
        expr: quartet_etcd_quorum_lost == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} has had no quorum for 2 minutes."
          runbook_url: https://github.com/quartet-operators/quartet/blob/main/docs/monitoring.md#quartetetcdquorumlost
      - alert: QuartetBackupBehind
        expr: quartet_etcd_backup_behind_seconds > 900
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} has not been backed up for 15 minutes."
          runbook_url: https://github.com/quartet-operators/quartet/blob/main/docs/monitoring.md#quartetbackupbehind
      - alert: QuartetDecommissionStuck
        expr: quartet_doris_tablets_to_move > 0 and changes(quartet_doris_tablets_to_move[10m]) == 0
        for: 20m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} has moved no tablet for half an hour."
          runbook_url: https://github.com/quartet-operators/quartet/blob/main/docs/monitoring.md#quartetdecommissionstuck
      - alert: QuartetQuotaNearlyUsed
        expr: quartet_quota_use_ratio > 0.9
        for: 15m
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} uses over 90% of its quota."
          runbook_url: https://github.com/quartet-operators/quartet/blob/main/docs/monitoring.md#quartetquotanearlyused
      - alert: QuartetConsumerSilent
        expr: time() - quartet_storage_heartbeat_timestamp_seconds > 600
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} has sent no heartbeat for 10 minutes."
          runbook_url: https://github.com/quartet-operators/quartet/blob/main/docs/monitoring.md#quartetconsumersilent
