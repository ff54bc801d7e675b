"""Reading the players' pictures: for a match, a scorecard or a saved table, with what was learnt of their set."""
