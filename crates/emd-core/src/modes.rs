use std::slice::ChunksExact;

/// The IMFs of a signal, fastest first, and the residue. They sum to the signal.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Modes {
    /// The IMFs, one after another.
    pub(crate) imfs: Vec<f64>,
    pub(crate) residue: Vec<f64>,
    pub(crate) real: usize,
    pub(crate) centres: Vec<f64>,
}

impl Modes {
    /// Each IMF in turn.
    pub fn imfs(&self) -> ChunksExact<'_, f64> {
        self.imfs.chunks_exact(self.residue.len().max(1))
    }

    /// What the IMFs leave of the signal.
    pub fn residue(&self) -> &[f64] {
        &self.residue
    }

    /// How many IMFs were found before the extrema ran out. Any later ones are zero.
    pub fn real_imfs(&self) -> usize {
        self.real
    }

    /// The centre frequency of each IMF, in cycles a sample. The methods that sift have none.
    pub fn centres(&self) -> &[f64] {
        &self.centres
    }

    /// The IMFs, one after another, and the residue, without a copy.
    pub fn into_parts(self) -> (Vec<f64>, Vec<f64>) {
        (self.imfs, self.residue)
    }
}
