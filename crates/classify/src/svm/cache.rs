//! Rows of a kernel matrix, computed when first needed and kept within a fixed amount of memory.

use fearless_simd::Simd;

use crate::lanes::{LANES, Lanes};

/// Holds the whole matrix for up to 2,048 samples.
pub(super) const CACHE_BYTES: usize = 16 << 20;

const ABSENT: usize = usize::MAX;

/// Writes the row of one sample.
pub(super) type Fill<'a, S> = &'a mut dyn FnMut(usize, &mut [Lanes<S>]);

pub(super) struct Cache<'a, S: Simd> {
    fill: Fill<'a, S>,
    blank: Lanes<S>,
    /// Vectors in a row.
    stride: usize,
    capacity: usize,
    rows: Vec<Lanes<S>>,
    slot_of_sample: Vec<usize>,
    sample_in_slot: Vec<usize>,
    /// Slots are reused in turn, except that the one last read is spared.
    next: usize,
    last_read: usize,
}

impl<'a, S: Simd> Cache<'a, S> {
    pub fn new(blank: Lanes<S>, samples: usize, bytes: usize, fill: Fill<'a, S>) -> Self {
        let stride = samples.div_ceil(LANES);
        let capacity = (bytes / (stride * size_of::<Lanes<S>>())).min(samples).max(2);
        Self {
            fill,
            blank,
            stride,
            capacity,
            rows: Vec::with_capacity(capacity * stride),
            slot_of_sample: vec![ABSENT; samples],
            sample_in_slot: Vec::with_capacity(capacity),
            next: 0,
            last_read: ABSENT,
        }
    }

    #[inline(always)]
    pub fn row(&mut self, sample: usize) -> &[Lanes<S>] {
        let start = self.fetch(sample);
        &self.rows[start..][..self.stride]
    }

    #[inline(always)]
    pub fn two_rows(&mut self, first: usize, second: usize) -> (&[Lanes<S>], &[Lanes<S>]) {
        let (first, second) = (self.fetch(first), self.fetch(second));
        (&self.rows[first..][..self.stride], &self.rows[second..][..self.stride])
    }

    #[inline(always)]
    fn fetch(&mut self, sample: usize) -> usize {
        if self.slot_of_sample[sample] == ABSENT {
            self.compute(sample);
        }
        self.last_read = self.slot_of_sample[sample];
        self.last_read * self.stride
    }

    fn compute(&mut self, sample: usize) {
        let slot = (self.next + usize::from(self.next == self.last_read)) % self.capacity;
        self.next = (slot + 1) % self.capacity;
        if let Some(evicted) = self.sample_in_slot.get_mut(slot) {
            self.slot_of_sample[std::mem::replace(evicted, sample)] = ABSENT;
        } else {
            self.sample_in_slot.push(sample);
            self.rows.resize((slot + 1) * self.stride, self.blank);
        }
        self.slot_of_sample[sample] = slot;
        (self.fill)(sample, &mut self.rows[slot * self.stride..][..self.stride]);
    }
}
