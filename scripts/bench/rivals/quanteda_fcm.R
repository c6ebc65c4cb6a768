# Counts within ten words on either side, in quanteda: Rscript quanteda_fcm.R TOKENIZED.txt MIN_COUNT THREADS
#
# It has the easier task: the text is tokenized, the distances and the two orders are added up, and nothing is written.

arguments <- commandArgs(trailingOnly = TRUE)
suppressPackageStartupMessages(library(quanteda))
quanteda_options(threads = as.integer(arguments[3]))

words <- as.tokens(strsplit(readLines(arguments[1], encoding = "UTF-8"), " ", fixed = TRUE))
# A rare word leaves a gap, so that the others keep their distances, as they do in cooc.
words <- tokens_trim(words, min_termfreq = as.integer(arguments[2]), padding = TRUE)
seconds <- system.time(counts <- fcm(words, context = "window", window = 10))[["elapsed"]]
cat(sprintf("fcm alone: %.1f s for %d pairs, on %d threads\n", seconds, length(counts@x), quanteda_options("threads")))
