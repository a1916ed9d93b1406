"""Images as NumPy data: decoding, resizing, colours and boxes."""
