"""The pages and the JSON API. Decides nothing."""
