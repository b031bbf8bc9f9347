//! MAT v5, and v7, which is v5 with each variable compressed.
//!
//! One pass notes where each array's numbers lie; they are read only if they are asked for.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read};
use std::rc::Rc;

use flate2::bufread::ZlibDecoder;

use super::workspace::Workspace;
use crate::arrays::{
    COMPLEX, Content, LOGICAL, LONGEST_TEXT, MOST_ELEMENTS, OBJECT, SPARSE, TOO_MANY, Values,
    Variable, cell_name, element_count, ensure_few, ensure_shallow, ensure_small, field_name,
    variable,
};
use crate::binary::{Number, Order, drain, read_array, read_bytes, reader_at, skip, until_zero};
use crate::{Error, Result, limits};

const MATRIX: u64 = 14;
const COMPRESSED: u64 = 15;
const UTF8: u64 = 16;

const CELL_CLASS: u64 = 1;
const STRUCT_CLASS: u64 = 2;
const CHAR_CLASS: u64 = 4;
const SPARSE_CLASS: u64 = 5;
const OPAQUE_CLASS: u64 = 17;
const LOGICAL_FLAG: u64 = 0x200;
const COMPLEX_FLAG: u64 = 0x800;

/// The most bytes of a name or a shape.
const LONGEST_NAME: u64 = 256;

/// A compressed struct is unpacked just to list it. So many of the numbers met then are kept, to
/// save unpacking it again.
const KEPT_NUMBERS: u64 = 1 << 21;

pub(super) fn variables(file: &File, order: Order) -> Result<Vec<Variable<'_>>> {
    let size = file.metadata()?.len();
    let mut workspace = Workspace::default();
    let (mut offset, bookmark, mut room) = (128, Bookmark::default(), KEPT_NUMBERS);
    while offset < size {
        let mut read = || {
            let tag: [u8; 8] = read_array(&mut reader_at(file, offset)?)?;
            let (kind, length) = (order.uint(&tag[..4]), order.uint(&tag[4..]));
            if kind != MATRIX && kind != COMPRESSED {
                return Err(Error::damaged("no variable starts here"));
            }
            if offset + 8 + length > size {
                return Err(Error::cut_short());
            }
            let element = Element { file, offset, length, compressed: kind == COMPRESSED };
            let mut parser = Parser {
                element,
                order,
                stream: element.open()?,
                found: Vec::new(),
                room,
                bookmark: Rc::clone(&bookmark),
            };
            let (name, end) = parser.matrix(None, 0)?;
            room = parser.room;
            let is_container = parser.found.first().is_some_and(|first| first.name != name);
            if element.compressed && (is_container || parser.stream.position + 8 > end) {
                drain(&mut parser.stream)?;
            }
            // MATLAB keeps the insides of objects in a variable with no name.
            workspace
                .assign(name.clone(), if name.is_empty() { Vec::new() } else { parser.found })?;
            Ok(8 + length)
        };
        offset += read().map_err(|error: Error| error.at(format_args!("byte {offset}")))?;
    }
    Ok(workspace.into_variables())
}

/// A top-level variable.
#[derive(Clone, Copy)]
struct Element<'a> {
    file: &'a File,
    offset: u64,
    length: u64,
    compressed: bool,
}

impl<'a> Element<'a> {
    fn open(self) -> Result<Counted<'a>> {
        let mut raw = reader_at(self.file, self.offset)?.take(8 + self.length);
        let inner: Box<dyn Read> = if self.compressed {
            skip(&mut raw, 8)?;
            Box::new(io::BufReader::new(ZlibDecoder::new(raw)))
        } else {
            Box::new(raw)
        };
        Ok(Counted { inner, position: 0 })
    }
}

struct Counted<'a> {
    inner: Box<dyn Read + 'a>,
    position: u64,
}

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

/// Where the last read stopped, and in the variable at which offset. Going on from there saves
/// unpacking a struct again for each of its fields.
type Bookmark<'a> = Rc<Cell<Option<(u64, Counted<'a>)>>>;

struct Parser<'a> {
    bookmark: Bookmark<'a>,
    element: Element<'a>,
    order: Order,
    stream: Counted<'a>,
    found: Vec<Variable<'a>>,
    /// What is left of `KEPT_NUMBERS`.
    room: u64,
}

impl<'a> Parser<'a> {
    fn skip_to(&mut self, position: u64) -> Result<()> {
        let ahead = position.checked_sub(self.stream.position);
        skip(&mut self.stream, ahead.ok_or_else(|| Error::damaged("a part overruns its variable"))?)
    }

    /// The type and length of the next part.
    fn tag(&mut self) -> Result<(u64, u64)> {
        self.skip_to(self.stream.position.next_multiple_of(8))?;
        let word = self.order.uint(&read_array::<4>(&mut self.stream)?);
        match word >> 16 {
            0 => Ok((word, self.order.uint(&read_array::<4>(&mut self.stream)?))),
            short => Ok((word & 0xFFFF, short)),
        }
    }

    fn bytes(&mut self, most: u64) -> Result<Vec<u8>> {
        match self.tag()? {
            (_, length) if length <= most => read_bytes(&mut self.stream, length),
            _ => Err(Error::damaged("a variable's header is damaged")),
        }
    }

    fn words(&mut self) -> Result<Vec<u64>> {
        Ok(self
            .bytes(LONGEST_NAME)?
            .as_chunks::<4>()
            .0
            .iter()
            .map(|word| self.order.uint(word))
            .collect())
    }

    /// Reads an array's header, and those of all inside it. Gives its name and where it ends.
    fn matrix(&mut self, name: Option<String>, depth: usize) -> Result<(String, u64)> {
        ensure_shallow(depth)?;
        let (kind, length) = self.tag()?;
        let end = self.stream.position + length;
        if kind != MATRIX {
            return Err(Error::damaged("a variable's header is damaged"));
        }
        if self.element.compressed {
            ensure_small(end)?;
        }
        let (name, content) = if length == 0 {
            (name.unwrap_or_default(), Some(Content::Other("empty")))
        } else {
            let flags = self.words()?.first().copied().unwrap_or_default();
            let shape = if flags & 0xFF == OPAQUE_CLASS { Vec::new() } else { self.words()? };
            let own_name = until_zero(&self.bytes(LONGEST_NAME)?);
            let name = name.unwrap_or(own_name);
            let content = self.content(&name, flags, &shape, depth);
            let place = |error: Error| if depth == 0 { error.at(variable(&name)) } else { error };
            let content = content.map_err(place)?;
            (name, content)
        };
        self.found.extend(content.map(|content| Variable::new(&name, content)));
        ensure_few(self.found.len())?;
        Ok((name, end))
    }

    fn child(&mut self, name: String, depth: usize) -> Result<()> {
        let (_, end) = self.matrix(Some(name), depth + 1)?;
        self.skip_to(end)
    }

    /// `None` for a container, whose parts are added on their own.
    fn content(
        &mut self,
        name: &str,
        flags: u64,
        shape: &[u64],
        depth: usize,
    ) -> Result<Option<Content<'a>>> {
        let count = element_count(shape);
        Ok(Some(match flags & 0xFF {
            CHAR_CLASS if count == 0 => Content::texts([""]),
            _ if count == 0 => Content::Other("empty"),
            CELL_CLASS | STRUCT_CLASS if count > MOST_ELEMENTS => Content::Other(TOO_MANY),
            CELL_CLASS => {
                (0..count).try_for_each(|index| self.child(cell_name(name, index), depth))?;
                return Ok(None);
            }
            STRUCT_CLASS => {
                let width =
                    self.words()?.first().copied().unwrap_or_default().clamp(1, LONGEST_NAME);
                let fields = self.bytes(width * limits::COLUMNS as u64)?;
                if fields.is_empty() {
                    return Ok(Some(Content::Other("empty")));
                }
                for index in 0..count {
                    for field in fields.chunks(width as usize) {
                        self.child(field_name(name, index, count, &until_zero(field)), depth)?;
                    }
                }
                return Ok(None);
            }
            CHAR_CLASS if count > LONGEST_TEXT => Content::Other("text"),
            CHAR_CLASS => match self.tag()? {
                (UTF8, length) => {
                    let bytes = read_bytes(&mut self.stream, length.min(4 * count))?;
                    let text = String::from_utf8_lossy(&bytes);
                    let codes: Vec<_> = text.chars().map(|c| u32::from(c).into()).collect();
                    Content::characters(&codes, shape)
                }
                (kind, length) => {
                    let number = number(kind)?;
                    let count = count.min(length / number.bytes());
                    Content::characters(&self.order.few(&mut self.stream, number, count)?, shape)
                }
            },
            SPARSE_CLASS => Content::Other(SPARSE),
            6..=15 if flags & COMPLEX_FLAG != 0 => Content::Other(COMPLEX),
            6..=15 if flags & LOGICAL_FLAG != 0 => Content::Other(LOGICAL),
            6..=15 => self.numbers(shape, count, depth)?,
            _ => Content::Other(OBJECT),
        }))
    }

    fn numbers(&mut self, shape: &[u64], count: u64, depth: usize) -> Result<Content<'a>> {
        let (kind, length) = self.tag()?;
        let number = number(kind)?;
        if count.checked_mul(number.bytes()) != Some(length) {
            return Err(Error::damaged("the array's size disagrees with its shape"));
        }
        // Scalars are wanted at once, in the middle of this pass.
        let values: Values =
            if count == 1 || depth > 0 && self.element.compressed && count <= self.room {
                self.room = self.room.saturating_sub(count);
                let values = self.order.few(&mut self.stream, number, count)?;
                Box::new(move |sink| {
                    sink(&values);
                    Ok(())
                })
            } else {
                let (element, order, start) = (self.element, self.order, self.stream.position);
                let bookmark = Rc::clone(&self.bookmark);
                Box::new(move |sink| {
                    let mut stream = match bookmark.take() {
                        Some((offset, stream))
                            if offset == element.offset && stream.position <= start =>
                        {
                            stream
                        }
                        _ => element.open()?,
                    };
                    let ahead = start - stream.position;
                    skip(&mut stream, ahead)?;
                    // A container's checksum was proved when it was listed.
                    let decode = if depth == 0 { Order::decode_checked } else { Order::decode };
                    decode(order, &mut stream, number, count, sink)?;
                    bookmark.set(Some((element.offset, stream)));
                    Ok(())
                })
            };
        Content::array(shape, true, values)
    }
}

fn number(kind: u64) -> Result<Number> {
    Ok(match kind {
        1 => Number::I8,
        2 => Number::U8,
        3 => Number::I16,
        4 | 17 => Number::U16,
        5 => Number::I32,
        6 | 18 => Number::U32,
        7 => Number::F32,
        9 => Number::F64,
        12 => Number::I64,
        13 => Number::U64,
        _ => return Err(Error::damaged(format_args!("the type of number {kind} is unknown"))),
    })
}
