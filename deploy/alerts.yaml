# Prometheus rules for Millrace. docs/operations.md describes the metrics.
groups:
  - name: millrace
    rules:
      - alert: MillraceGone
        expr: >-
          max by (pipeline) (max_over_time(flink_taskmanager_job_task_operator_millrace_pipeline_statusAgeSeconds[1d]))
          unless max by (pipeline) (flink_taskmanager_job_task_operator_millrace_pipeline_statusAgeSeconds)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.pipeline }} is not running. If it has a slot, that fills PostgreSQL's disk. Start it, or retire it."
      - alert: MillraceRestarting
        expr: >-
          max by (job_name) (increase(flink_jobmanager_job_numRestarts{job_name=~"Millrace.*"}[10m])) > 3
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job_name }} keeps restarting. Its log has the cause."
      - alert: MillraceSilent
        expr: >-
          max by (pipeline) (flink_taskmanager_job_task_operator_millrace_pipeline_statusAgeSeconds) > 120
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.pipeline }} cannot report its status. See whether ClickHouse answers."
      - alert: MillraceBehind
        expr: >-
          max by (pipeline, table) (flink_taskmanager_job_task_operator_millrace_pipeline_table_lagSeconds) > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pipeline }}: {{ $labels.table }} is {{ $value | humanizeDuration }} behind."
      - alert: MillraceSlotGrows
        expr: >-
          max by (pipeline) (flink_taskmanager_job_task_operator_millrace_pipeline_slotRetainedBytes) > 10e9
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pipeline }} makes PostgreSQL keep {{ $value | humanize }}B of WAL."
      - alert: MillraceSlotNearItsLimit
        expr: >-
          max by (pipeline) (flink_taskmanager_job_task_operator_millrace_pipeline_slotSafeBytes)
          < max by (pipeline) (flink_taskmanager_job_task_operator_millrace_pipeline_slotRetainedBytes)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.pipeline }} has used over half of max_slot_wal_keep_size. Beyond it, every table must be loaded again."
      - alert: MillraceLoadWaits
        expr: >-
          max by (pipeline, table) (flink_taskmanager_job_task_operator_millrace_pipeline_table_loadWaits) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pipeline }}: {{ $labels.table }} cannot load until a transaction ends. `millrace status` names it."
      - alert: MillraceTooManyParts
        expr: >-
          max by (pipeline, table) (flink_taskmanager_job_task_operator_millrace_pipeline_table_parts) > 150
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pipeline }}: {{ $labels.table }} has {{ $value }} parts in a partition, so the job slows down."
      - alert: MillraceStreamLate
        expr: >-
          max by (job_name, table) (flink_taskmanager_job_task_operator_table_latePeriods) > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job_name }}: {{ $labels.table }} has {{ $value }} late periods. See `millrace completeness`."
      - alert: MillraceStreamConfig
        expr: >-
          max by (job_name) (flink_taskmanager_job_task_operator_streamProblems) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job_name }} cannot follow its stream config. See `millrace check`."
      - alert: MillraceDeadLetters
        expr: >-
          max by (pipeline, table) (flink_taskmanager_job_task_operator_millrace_pipeline_table_deadLetters) > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pipeline }}: {{ $labels.table }} has {{ $value }} dead letters. See `millrace dead-letters list`."
