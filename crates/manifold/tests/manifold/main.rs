//! Tests of the public interface.

mod conformance;
mod kernel_methods;
mod references;
mod support;
