//! Tests of the web commands.
