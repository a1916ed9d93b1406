"""Random draws and probability densities."""
