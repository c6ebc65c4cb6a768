"""What a word and a sentence are. Plain Python, shared by the kernels and the look-ups."""
