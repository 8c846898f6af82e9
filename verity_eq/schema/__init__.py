"""Tables, row types and shared constants. This package imports no other part of verity_eq."""
