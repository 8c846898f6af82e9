"""The resource through which every asset reaches a home."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import dagster as dg
from pydantic import Field

from verity_eq.home import Home
from verity_eq.user_inputs import UserInputs
from verity_eq_assets.assets import ASSET_INFOS
from verity_eq_assets.steps import WarehouseSession


class Warehouse(dg.ConfigurableResource[WarehouseSession]):
    """A home's working warehouse, which one run at a time may write."""

    home: str | None = Field(default=None, description="The home. By default $VERITY_EQ_HOME, else ./verity-home.")
    scheduler: str | None = Field(default=None, description="A Dask scheduler that reads pages: tcp://HOST:PORT.")
    workers: int | None = Field(default=None, ge=0, description="Processes that read pages. By default, one per core.")

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[WarehouseSession]:
        setting_overrides = self.model_dump(include={"scheduler", "workers"}, exclude_none=True)
        with ExitStack() as stack:
            yield WarehouseSession(context, UserInputs(Home.find(self.home), setting_overrides), ASSET_INFOS, stack)


RESOURCES = {"warehouse": Warehouse.configure_at_launch()}
