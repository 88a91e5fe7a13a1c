//! A persona's voice as sound.
