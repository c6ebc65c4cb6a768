"""What a user would write without cooc. Each runs as a process of its own."""
