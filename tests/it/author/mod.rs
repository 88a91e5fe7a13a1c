//! Tests of the author commands.
