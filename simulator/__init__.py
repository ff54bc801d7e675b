"""A Table in, a labelled picture out."""
