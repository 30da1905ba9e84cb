"""A robot head that reads, looking only where its knowledge of the language leaves doubt."""
