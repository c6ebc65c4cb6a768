"""The bounds that keep a worker's memory in check. The manual states each of them."""

MAX_DOCUMENT_BYTES = 256 << 20
MAX_TOKEN_BYTES = 1000
MAX_SPAN = 1000
MAX_SENTENCE_WINDOW = 100
MAX_TOKEN_WINDOW = 10_000
MAX_POSITIONS = 50
MAX_GROUPS = 10_000
MAX_PHRASE_LENGTH = 8
MAX_WINDOW_PAIRS = 1 << 30  # pairs of words within one window
MAX_VOCABULARY = 12_000_000  # words left by `min_count`, which every worker holds
MAX_QUERY_CHARACTERS = 10_000
MAX_HIT_TOKENS = 100  # that a query may match at once
MAX_LINES = 1_000_000  # in one answer
MAX_MATCHES = 5_000_000  # different ones, in the frequencies of a query
LONG_DOCUMENT_TOKENS = 1_000_000  # beyond this, document counts earn a warning
