"""The server's own cameras: which match each watches, and when its pictures must be hidden."""
