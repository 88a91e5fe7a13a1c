//! Tests of the convert commands.
