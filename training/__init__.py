"""Scripts that rebuild the weights in `verity_eq/models/weights`."""
