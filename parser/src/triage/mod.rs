//! Many jobs at once: which failed, and which failed in the same way.
