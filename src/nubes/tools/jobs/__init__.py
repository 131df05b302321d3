"""`nubes jobs`: the running jobs of an account, and the latest one of each instance."""
