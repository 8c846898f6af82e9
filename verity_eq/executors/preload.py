"""The fork server imports this, so that workers start fast and share the memory of the models."""

from verity_eq.executors.worker import preload_models

preload_models()
