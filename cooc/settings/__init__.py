"""How a setting is declared and read. Each job declares its own, in its folder's settings.py."""
