"""Making record files of images."""
