"""From files, as people have them, to documents. There is one route, whatever the file system:

survey (which files) → examine (what each is) → file splits → bytes → decompressed → UTF-8 → a reader → Documents
"""
