"""What to do with each kind of resource, for any service of the catalogue."""
