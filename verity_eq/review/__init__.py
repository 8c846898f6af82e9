"""The local web app for editors, and the draft check that it shares with `verity-eq inspect`."""
