//! Other agent formats, in and out.
