"""The text that `keep_text` stores with the counts.

It is cut into segments of whole documents, one for each chunk of the first pass. A segment stands alone, so it needs
no shuffle and a merge can take it over as it is. It has one file in each of three tables, in the same order:

- text_documents says where each document comes from, and how long it and its sentences are;
- text_content has each document's text, and where its tokens lie in that;
- text_index has each word's positions. A position counts the tokens from the start of the segment.

A row of the index has a counted word and, where they are known, a form, a lemma and a tag. So a word may have several
rows. The form is left out where it is the word itself.
"""
