//! The lock, the all-or-nothing commit, and undo.
