//! MATLAB files of every version.

mod old_layout;
mod v4;
mod v5;
mod v73;

use std::fs::File;
use std::path::Path;

use crate::arrays::{Variable, element_count, text_of};
use crate::binary::Order;
use crate::{Error, Result, limits};

/// The most characters of a text variable that are read: only units are of use.
const LONGEST_TEXT: u64 = 64;

/// The most elements of a cell or struct array that are looked into.
const MOST_ELEMENTS: u64 = 4096;

const TOO_MANY: &str = "part of a cell or struct array with too many elements";
const COMPLEX: &str = "complex";
const SPARSE: &str = "a sparse matrix";
const LOGICAL: &str = "logical";
const OBJECT: &str = "an object, such as a table, that only MATLAB can unpack";

pub(crate) fn recognises(head: &[u8]) -> bool {
    version(head).is_some()
        || v4::recognises(head)
        || head.starts_with(b"MATLAB 5.0 MAT")
        || head.starts_with(b"MATLAB 7.3 MAT")
}

fn version(head: &[u8]) -> Option<(u8, Order)> {
    match *head.get(124..128)? {
        [0, version @ (1 | 2), b'I', b'M'] => Some((version, Order::Little)),
        [version @ (1 | 2), 0, b'M', b'I'] => Some((version, Order::Big)),
        _ => None,
    }
}

pub(crate) fn variables<'a>(path: &Path, file: &'a File, head: &[u8]) -> Result<Vec<Variable<'a>>> {
    match version(head) {
        Some((1, order)) => v5::variables(file, order),
        Some(_) => v73::variables(path),
        None if v4::recognises(head) => v4::variables(file),
        None => Err(Error::damaged("the MAT header is truncated or damaged")),
    }
}

/// The variables found so far. Of two with one name the last wins, as in MATLAB.
#[derive(Default)]
struct Workspace<'a> {
    entries: Vec<(String, Vec<Variable<'a>>)>,
    count: usize,
}

impl<'a> Workspace<'a> {
    fn assign(&mut self, name: String, parts: Vec<Variable<'a>>) -> Result<()> {
        self.count += parts.len().max(1);
        crate::arrays::ensure_few(self.count)?;
        self.entries.retain(|(earlier, _)| *earlier != name);
        self.entries.push((name, parts));
        Ok(())
    }

    fn into_variables(self) -> Vec<Variable<'a>> {
        self.entries.into_iter().flat_map(|(_, parts)| parts).collect()
    }
}

/// The name of a field of element `index` in a struct array of `count`.
fn field_name(parent: &str, index: u64, count: u64, field: &str) -> String {
    if count == 1 {
        format!("{parent}.{field}")
    } else {
        format!("{parent}({}).{field}", index + 1)
    }
}

fn cell_name(parent: &str, index: u64) -> String {
    format!("{parent}{{{}}}", index + 1)
}

fn ensure_shallow(depth: usize) -> Result<()> {
    if depth > limits::NESTING {
        return Err(Error::too_large(limits::NESTING, "levels of nesting"));
    }
    Ok(())
}

/// A name that ends at its first zero byte.
fn name_of(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
}
