"""Which position a table shows, with no history to go by: for a first photo, a score, a resume or a knocked camera."""
