"""The journal's file: its tables and views, opening and migrating it, reads and the write path.

Only `tables`, `inserting` and `migrating` import SQLAlchemy, and only a write loads them.
"""
