"""Training the GFC and SSCTE: what tells a searchable form from any other."""
