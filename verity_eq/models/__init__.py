"""Trained weights that ship with the package, and the download of pretrained models."""
