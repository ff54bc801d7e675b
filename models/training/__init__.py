"""Training the networks on simulated pictures. Needs the `train` extra."""
