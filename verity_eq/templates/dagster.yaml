# verity-eq rewrites this file. Remove this line to keep your own changes.
telemetry:
  enabled: false
nux: # The UI would ask for an email address.
  enabled: false
compute_logs: # Capturing output would hide the progress bars.
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager
run_queue:
  max_concurrent_runs: 4
  dequeue_interval_seconds: 1
  tag_concurrency_limits: # Inbox files run in order, because the last version of a page wins.
    - key: dagster/sensor_name
      limit: 1
event_log_storage:
  module: verity_eq_assets.event_log
  class: BatchedEventLog
  config:
    base_dir: history # Relative to this file, so the home can be moved.
