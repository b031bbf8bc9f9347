//! The building blocks, checked on their output.

mod figures;
mod pages;

const AWKWARD: [&str; 5] = ["<b>x</b>", "=1+1", "a_b & c", "轴承", "bell\u{7}\0"];
