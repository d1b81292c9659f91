//! Seeded property tests: each clever piece against a plain one.

mod generate;
mod lint;
mod matcher;
mod witness;
