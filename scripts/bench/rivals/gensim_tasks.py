"""Prints the seconds that gensim takes for a task on tokenized text, with all the cores that it can use."""

import csv
import os
import sys
import time

from gensim.corpora import Dictionary
from gensim.models import CoherenceModel, Phrases, Word2Vec

task, file, *topics_file = sys.argv[1:]
with open(file) as stream:
    texts = [line.split() for line in stream]
cores = os.cpu_count() or 1
dictionary = Dictionary(texts if task == "coherence" else [])

started = time.perf_counter()
if task == "phrases":
    Phrases(Phrases(texts, min_count=5).freeze()[texts], min_count=5).freeze()
elif task == "word2vec":
    Word2Vec(corpus_file=file, sg=1, vector_size=300, window=5, epochs=5, workers=cores)
else:
    with open(topics_file[0]) as stream:
        topics = [
            [word for word in row["topic"].split() if word in dictionary.token2id] for row in csv.DictReader(stream)
        ]
    model = CoherenceModel(
        topics=[topic for topic in topics if len(topic) > 1],
        texts=texts,
        dictionary=dictionary,
        coherence="c_npmi",
        topn=10,
        processes=cores,
    )
    model.get_coherence_per_topic()
print(time.perf_counter() - started)
