rule_files: [alerts.yaml]
tests:
  - interval: 1m
    input_series: [{series: 'quartet_resource_stalled_since_seconds{kind="Etcd",namespace="a",name="b"}', values: 0x60}]
    alert_rule_test:
      - {alertname: QuartetStalled, eval_time: 14m, exp_alerts: []}
      - alertname: QuartetStalled
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, kind: Etcd, namespace: a, name: b}
            exp_annotations:
              summary: Etcd a/b has needed a person for 15 minutes.
              runbook_url: https://github.com/quartet-operators/quartet/blob/main/docs/monitoring.md#quartetstalled
  - interval: 1m
    input_series: [{series: 'quartet_resource_condition{condition="Ready",kind="Etcd",namespace="a",name="b"}', values: 0x90}]
    alert_rule_test:
      - {alertname: QuartetNotReady, eval_time: 59m, exp_alerts: []}
      - alertname: QuartetNotReady
        eval_time: 61m
        exp_alerts:
          - exp_labels: {severity: warning, kind: Etcd, namespace: a, name: b}
            exp_annotations:
              summary: Etcd a/b has not been ready for an hour.
              runbook_url: https://github.com/quartet-operators/quartet/blob/main/docs/monitoring.md#quartetnotready
  - interval: 1m
    input_series: [{series: 'quartet_etcd_backup_behind_seconds{kind="Etcd",namespace="a",name="b"}', values: 0+60x60}]
    alert_rule_test:
      - {alertname: QuartetBackupBehind, eval_time: 14m, exp_alerts: []}
      - alertname: QuartetBackupBehind
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, kind: Etcd, namespace: a, name: b}
            exp_annotations:
              summary: Etcd a/b has not been backed up for 15 minutes.
              runbook_url: https://github.com/quartet-operators/quartet/blob/main/docs/monitoring.md#quartetbackupbehind
  - interval: 1m
    input_series: [{series: 'quartet_doris_tablets_to_move{kind="DorisCluster",namespace="a",name="b"}', values: 90-1x30 60x60}]
    alert_rule_test:
      - {alertname: QuartetDecommissionStuck, eval_time: 45m, exp_alerts: []}
      - alertname: QuartetDecommissionStuck
        eval_time: 70m
        exp_alerts:
          - exp_labels: {severity: warning, kind: DorisCluster, namespace: a, name: b}
            exp_annotations:
              summary: DorisCluster a/b has moved no tablet for half an hour.
              runbook_url: https://github.com/quartet-operators/quartet/blob/main/docs/monitoring.md#quartetdecommissionstuck
  - interval: 1m
    input_series: [{series: 'quartet_quota_use_ratio{kind="StorageConsumer",namespace="a",name="b"}', values: 0.5x10 0.95x60}]
    alert_rule_test:
      - {alertname: QuartetQuotaNearlyUsed, eval_time: 20m, exp_alerts: []}
      - alertname: QuartetQuotaNearlyUsed
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: info, kind: StorageConsumer, namespace: a, name: b}
            exp_annotations:
              summary: StorageConsumer a/b uses over 90% of its quota.
              runbook_url: https://github.com/quartet-operators/quartet/blob/main/docs/monitoring.md#quartetquotanearlyused
  - interval: 1m
    input_series: [{series: 'quartet_storage_heartbeat_timestamp_seconds{kind="StorageConsumer",namespace="a",name="b"}', values: 0x60}]
    alert_rule_test:
      - {alertname: QuartetConsumerSilent, eval_time: 9m, exp_alerts: []}
      - alertname: QuartetConsumerSilent
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, kind: StorageConsumer, namespace: a, name: b}
            exp_annotations:
              summary: StorageConsumer a/b has sent no heartbeat for 10 minutes.
              runbook_url: https://github.com/quartet-operators/quartet/blob/main/docs/monitoring.md#quartetconsumersilent
  - interval: 1m
    input_series: [{series: 'quartet_etcd_quorum_lost{kind="Etcd",namespace="a",name="b"}', values: 0 1 0 0 1x10}]
    alert_rule_test:
      - {alertname: QuartetEtcdQuorumLost, eval_time: 3m, exp_alerts: []}
      - alertname: QuartetEtcdQuorumLost
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: critical, kind: Etcd, namespace: a, name: b}
            exp_annotations:
              summary: Etcd a/b has had no quorum for 2 minutes.
              runbook_url: https://github.com/quartet-operators/quartet/blob/main/docs/monitoring.md#quartetetcdquorumlost
