//! Finds where the cells of a block end, in one sweep: they are too short for a search each.

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

/// Breaks that are listed without asking whether there are so many, which no processor could foretell.
const LISTED: usize = 8;

/// Where each cell of a block starts, and then where the block ends.
pub(super) struct Starts {
    pub offsets: Vec<u32>,
    pub lines: usize,
    pub has_quotes: bool,
}

impl Starts {
    /// A cell ends at a line feed or at one of `marks`. A last line with no line feed ends as if it had one.
    pub fn find(block: &[u8], marks: [u8; 2]) -> Self {
        dispatch!(Level::new(), simd => Self::sweep(simd, block, marks))
    }

    #[inline(always)]
    fn sweep<S: Simd>(simd: S, block: &[u8], marks: [u8; 2]) -> Self {
        let (chunks, tail) = block.as_chunks::<64>();
        let mut last = [0; 64];
        last[..tail.len()].copy_from_slice(tail);
        if block.last().is_some_and(|&byte| byte != b'\n') {
            last[tail.len()] = b'\n';
        }
        let mut offsets = vec![0; block.len() / 8];
        let (mut count, mut lines, mut quotes) = (1, 0, 0);
        for index in 0..=chunks.len() {
            let bytes = u8x64::load_array(simd, *chunks.get(index).unwrap_or(&last));
            let feeds = bytes.simd_eq(b'\n').to_bitmask();
            let mut breaks =
                feeds | (bytes.simd_eq(marks[0]) | bytes.simd_eq(marks[1])).to_bitmask();
            quotes |= bytes.simd_eq(b'"').to_bitmask();
            lines += feeds.count_ones() as usize;
            if offsets.len() < count + 64 {
                offsets.resize(2 * (count + 64), 0);
            }
            let room = offsets[count..count + 64].as_chunks_mut::<LISTED>().0;
            count += breaks.count_ones() as usize;
            for group in room {
                for offset in group {
                    *offset = 64 * index as u32 + 1 + breaks.trailing_zeros();
                    breaks &= breaks.wrapping_sub(1);
                }
                if breaks == 0 {
                    break;
                }
            }
        }
        offsets.truncate(count);
        Self { offsets, lines, has_quotes: quotes != 0 }
    }
}
