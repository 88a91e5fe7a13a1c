//! Signing, registries and statements.
