"""The self-contained HTML report for each publisher."""
