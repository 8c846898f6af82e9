"""How a publisher's pages describe women and men. All logic lives here; this package never imports Dagster."""

import os

# ONNX Runtime and huggingface_hub (also for transformers and hf_xet) read these variables at import time. Every
# process that runs this package's code, local and Dask workers included, imports this module first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
