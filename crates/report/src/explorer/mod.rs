//! The parts of a page that can be explored. This side computes and packs what they show, and the
//! scripts in `page/src` draw it. `page/src/data.d.ts` has the same types.

pub(crate) mod history;
mod packed;
pub(crate) mod reading;
pub(crate) mod scripts;

use serde::Serialize;
use sha2::{Digest, Sha256};

const NAME_BYTES: usize = 12;

/// The data of one explorer, as a script that hands it over.
#[derive(Clone, Debug)]
pub(crate) struct Chunk {
    /// It follows from the data.
    pub name: String,
    pub script: String,
}

impl Chunk {
    pub fn new(data: &impl Serialize) -> Self {
        Self::named(Self::name_for(data), data)
    }

    pub fn name_for(data: &impl Serialize) -> String {
        format!("data-{}", hex::encode(&Sha256::digest(json(data))[..NAME_BYTES]))
    }

    pub fn is_name(text: &str) -> bool {
        let digest = text.strip_prefix("data-").and_then(|digest| hex::decode(digest).ok());
        digest.is_some_and(|digest| digest.len() == NAME_BYTES)
    }

    pub fn named(name: String, data: &impl Serialize) -> Self {
        Self { script: format!("(globalThis.vibdx ??= {{}})[\"{name}\"] = {};", json(data)), name }
    }
}

/// With no `<`, nothing in it can end its script.
fn json(data: &impl Serialize) -> String {
    serde_json::to_string(data).expect("its keys are text").replace('<', r"\u003c")
}
