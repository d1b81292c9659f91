//! Turns results into text, JSON, CSV and XML. Each function takes data and a writer.

pub mod check;
pub mod console;
pub mod crawlers;
pub mod diff;
pub mod escape;
pub mod expect;
mod json;
mod layout;
mod listing;
pub mod progress;
pub mod rows;
pub mod summary;
pub mod theme;
