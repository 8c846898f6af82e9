"""One run over a home: staleness, materialization, integrity checks, publishing and status."""
