"""Teaching on top of the real pages."""
