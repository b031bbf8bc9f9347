//! Text that is read as it arrives.

use std::io::{self, Read};

use recordings::{ErrorKind, Result, SampleStream};

use crate::{refused, signal, table};

/// Gives a few bytes at a time, as a pipe may.
struct Trickle<R>(R);

impl<R: Read> Read for Trickle<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.by_ref().take(7).read(buffer)
    }
}

fn drain(reader: impl Read) -> Result<Vec<f64>> {
    let blocks = SampleStream::new(reader, "input", &[None])?.collect::<Result<Vec<_>>>()?;
    Ok(blocks.into_iter().flat_map(|mut block| block.remove(0).samples).collect())
}

#[test]
fn the_samples_do_not_depend_on_how_the_bytes_arrive() {
    let text =
        table("Title\r\nt;x\r\n", 3000, |i, x| format!("{};{x}\r", i / 1e3).replace('.', ","));
    assert_eq!(drain(text.as_bytes()).unwrap(), signal(3000, 0));
    assert_eq!(drain(Trickle(text.as_bytes())).unwrap(), signal(3000, 0));
}

#[test]
fn samples_are_handed_over_before_the_input_ends() {
    struct Silent;
    impl Read for Silent {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("waited for input with samples in hand")
        }
    }
    let text = table("t,x\n", 100, |i, x| format!("{},{x}", i / 1e3));
    let mut stream = SampleStream::new(text.as_bytes().chain(Silent), "input", &[None]).unwrap();
    let first = stream.next().unwrap().unwrap().remove(0);
    assert_eq!((first.samples, first.rate), (signal(100, 0), Some(1000.0)));
}

#[test]
fn a_bad_line_or_an_endless_one_ends_the_stream() {
    let text = table("", 500, |i, x| if i == 400.0 { "NaN".into() } else { format!("{x}") });
    refused(drain(Trickle(text.as_bytes())), ErrorKind::Damaged, &["input, line 401"]);
    refused(drain(io::repeat(b'1')), ErrorKind::TooLarge, &["64 MiB a line"]);
}
