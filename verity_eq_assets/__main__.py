"""`python -m verity_eq_assets` is `verity-eq`."""

from verity_eq_assets.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
