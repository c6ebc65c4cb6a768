"""The Python front end. It works in the caller's Spark session, if there is one, and leaves its settings alone."""
