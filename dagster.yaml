# Read by `dagster dev` in this folder when DAGSTER_HOME is not set. `verity-eq ui` uses the home's own instance.
telemetry:
  enabled: false
