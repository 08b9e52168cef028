"""Building the DSFC: its lexicon, its SVMs and the weights that join them."""
