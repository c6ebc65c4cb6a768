"""The compare job, which tells for every word and every pair what changed between two parts of a corpus."""
