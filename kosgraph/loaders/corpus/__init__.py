"""Write, remove and export documents."""
