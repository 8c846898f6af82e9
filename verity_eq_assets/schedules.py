"""The daily crawl. It is off until the user turns it on."""

import dagster as dg

from verity_eq.home import Home
from verity_eq.settings import load_settings
from verity_eq.sources import remove_credentials
from verity_eq_assets.jobs import build_refresh_request, refresh


@dg.schedule(job=refresh, cron_schedule="0 5 * * *", default_status=dg.DefaultScheduleStatus.STOPPED)
def daily_sites() -> list[dg.RunRequest] | dg.SkipReason:
    """Fetches what changed on each site in the setting `sites`, at 05:00 UTC."""
    home = Home.find()
    addresses = dict.fromkeys(map(remove_credentials, load_settings(home).sites))  # `intake` restores passwords.
    requests = [build_refresh_request(address, run_key=address) for address in addresses]
    return requests or dg.SkipReason(f"{home.settings} lists no `sites`.")
