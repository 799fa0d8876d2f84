//! The reader, driven as the page drives it.
