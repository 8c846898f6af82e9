"""Observations of the user's files, from which Dagster derives that their dependents are out of date."""

import dagster as dg

from verity_eq.errors import VerityError
from verity_eq.user_inputs import INPUT_NAMES, UserInputs
from verity_eq.versioning import compute_digest

DATA_VERSION_TAG, USER_PROVIDED_TAG = "dagster/data_version", "dagster/data_version_is_user_provided"


def observe_input(inputs: UserInputs, name: str) -> tuple[str, dict[str, str]]:
    """Return the data version and the metadata of one input. An invalid file has a version too."""
    try:
        return inputs.get_version(name), {}
    except VerityError as error:
        return compute_digest(str(error)), {"error": str(error)}


def report_changed_inputs(instance: dg.DagsterInstance, inputs: UserInputs) -> None:
    for name in INPUT_NAMES:
        key, (version, metadata) = dg.AssetKey.from_user_string(name), observe_input(inputs, name)
        observations = (record.asset_observation for record in instance.fetch_observations(key, limit=1).records)
        if not any(observation and observation.tags.get(DATA_VERSION_TAG) == version for observation in observations):
            tags = {DATA_VERSION_TAG: version, USER_PROVIDED_TAG: "true"}
            instance.report_runless_asset_event(dg.AssetObservation(key, metadata=metadata, tags=tags))
