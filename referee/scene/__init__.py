"""The table itself, between vision and the rules: what stands where from one picture to the next, and the board."""
