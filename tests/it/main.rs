//! Every integration test, in one binary to keep linking cheap.

#![cfg(feature = "cli")]

mod support;

mod agents;
mod author;
mod cards;
mod contract;
mod convert;
mod copies;
mod cycles;
#[cfg(unix)]
mod manual;
mod mcp;
mod portraits;
mod strangers;
mod team;
mod trust;
mod validate;
mod verdicts;
mod web;
