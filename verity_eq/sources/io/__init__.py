"""Byte and text streams: files, archives, directories, compression and encodings."""
