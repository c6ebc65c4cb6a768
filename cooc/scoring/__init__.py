"""The score job: joins pair counts with word counts and adds the measures. DataFrames in, a DataFrame out."""
