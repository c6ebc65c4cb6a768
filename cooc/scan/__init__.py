"""The first pass over a corpus, which the count, phrases and coherence jobs share. Start reading at first_pass.py."""
