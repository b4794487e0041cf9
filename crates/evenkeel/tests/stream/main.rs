//! Cobblestone, through the public interface only.

mod chunks;
mod damage;
mod format;
mod oracle;
mod reader;
mod support;
mod writer;
