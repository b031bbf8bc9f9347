//! The workspace's structure, and the tasks as they are run.

mod layers;
mod reproduce;
