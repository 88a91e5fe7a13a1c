//! A video prompt that holds a persona's likeness.
