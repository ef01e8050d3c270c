"""The user's files: settings, the folder's layout, the one table reader and safe writes."""
