//! Tests through the real binary, with real servers on the loopback interface.

mod check;
mod crawlers;
mod fetch;
mod run;
#[path = "../support/mod.rs"]
mod support;
mod tls;
