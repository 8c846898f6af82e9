"""An invented sample of two publishers, one slanted and one fair."""

from verity_eq.demo.sample import FAIR_DOMAIN, NOTICE, SLANTED_DOMAIN, write_sample

__all__ = ["FAIR_DOMAIN", "NOTICE", "SLANTED_DOMAIN", "write_sample"]
