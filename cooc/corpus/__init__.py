"""From files, as people have them, to documents. There is one route, whatever the file system:

survey (which files) → examine (what each is) → pieces → bytes → decompressed → UTF-8 → a format's reader → Documents
"""
