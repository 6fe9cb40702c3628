//! ESRI ASCII grids: a header of keys and values, and then the cells in reading order.

use std::collections::HashMap;
use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;

use super::coding::{Coding, Decoder};
use super::georeference::from_lower_left;
use super::{Kind, Raster};
use crate::format::ESRI_ASCII_KEYS;
use crate::{GridSpec, Point};
use crate::{check_size, text};

/// The file is read a block at a time, and each block is parsed in pieces on all cores.
const BLOCK_BYTES: usize = 8 << 20;
const PIECE_BYTES: usize = 256 << 10;

pub fn read(source: impl Read, mut coding: Coding) -> Result<Raster> {
    let (mut source, mut block) = (crate::encoding::stream(source), Vec::new());
    let mut more = refill(&mut block, &mut source)?;
    let (header, length) = Header::parse(&block)?;
    let grid = header.grid()?;
    coding.nodata = header.0.get("nodata_value").copied();
    let decoder = coding.decoder()?;
    let cells = grid.rows * grid.cols;
    let mut line = 1 + line_breaks(&block[..length]);
    block.drain(..length);
    // The values grow as they are found, so a false header allocates nothing.
    let mut values = Vec::new();
    loop {
        let whole = match more {
            true => {
                block
                    .iter()
                    .rposition(|&byte| is_gap(byte))
                    .context("the cells are not numbers")?
                    + 1
            }
            false => block.len(),
        };
        line += parse_block(&block[..whole], line, &decoder, &mut values)?;
        if !more || values.len() > cells {
            break;
        }
        block.drain(..whole);
        more = refill(&mut block, &mut source)?;
    }
    let promise = format!("its header promises {} x {} cells", grid.cols, grid.rows);
    ensure!(values.len() <= cells, "{promise}, but it holds more");
    ensure!(
        values.len() == cells,
        "the file is cut short: {promise}, but it ends after {}",
        values.len()
    );
    values.shrink_to_fit();
    Ok(Raster {
        nodata: coding.nodata,
        ..Raster::new(grid, values, Kind::Values)
    })
}

/// Adds a block to the buffer, and says whether the file may hold more.
fn refill(buffer: &mut Vec<u8>, source: &mut impl Read) -> Result<bool> {
    Ok(source.take(BLOCK_BYTES as u64).read_to_end(buffer)? == BLOCK_BYTES)
}

/// Appends a block's numbers to `values`, and counts its line breaks.
fn parse_block(
    block: &[u8],
    line: usize,
    decoder: &Decoder,
    values: &mut Vec<f32>,
) -> Result<usize> {
    let mut pieces = Vec::new();
    let mut rest = block;
    while !rest.is_empty() {
        let gap = rest.iter().skip(PIECE_BYTES).position(|&byte| is_gap(byte));
        let (piece, after) = rest.split_at(gap.map_or(rest.len(), |gap| PIECE_BYTES + gap));
        pieces.push(piece);
        rest = after;
    }
    let parsed: Vec<_> = pieces
        .par_iter()
        .map(|piece| parse_piece(piece, decoder))
        .collect();
    for piece in parsed {
        match piece {
            Ok(numbers) => values.extend(numbers),
            Err(word) => {
                let offset = word.as_ptr().addr() - block.as_ptr().addr();
                let line = line + line_breaks(&block[..offset]);
                bail!(
                    "line {line}: {} is not a number",
                    text::excerpt(&text::decode(word))
                );
            }
        }
    }
    Ok(line_breaks(block))
}

fn parse_piece<'a>(piece: &'a [u8], decoder: &Decoder) -> Result<Vec<f32>, &'a [u8]> {
    words(piece)
        .map(|word| Ok(decoder.value(decoder.single(number(word).ok_or(word)?))))
        .collect()
}

/// Spaces, line ends, and the Ctrl-Z with which DOS ended a file.
fn is_gap(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == 0x1a
}

fn words(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes
        .split(|&byte| is_gap(byte))
        .filter(|word| !word.is_empty())
}

fn line_breaks(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte == b'\n').count()
}

/// ArcGIS writes a decimal comma where the computer's language has one.
fn number(word: &[u8]) -> Option<f64> {
    let with_comma = || {
        std::str::from_utf8(word)
            .ok()?
            .replacen(',', ".", 1)
            .parse()
            .ok()
    };
    fast_float2::parse(word).ok().or_else(with_comma)
}

struct Header(HashMap<&'static str, f64>);

impl Header {
    /// The header and its length in bytes.
    fn parse(bytes: &[u8]) -> Result<(Self, usize)> {
        let (mut values, mut length) = (HashMap::new(), 0);
        let mut words = words(bytes);
        while let Some(word) = words.next().filter(|word| number(word).is_none()) {
            let quoted = |word| text::excerpt(&text::decode(word));
            let Some(key) = ESRI_ASCII_KEYS
                .iter()
                .find(|key| key.as_bytes().eq_ignore_ascii_case(word))
            else {
                bail!(
                    "{} is not a number, nor a key of an ESRI ASCII header",
                    quoted(word)
                );
            };
            let word = words
                .next()
                .with_context(|| format!("the file is cut short after {key}"))?;
            let value =
                number(word).with_context(|| format!("{key} is {}, not a number", quoted(word)))?;
            ensure!(
                values.insert(*key, value).is_none(),
                "the header has {key} twice"
            );
            length = word.as_ptr_range().end.addr() - bytes.as_ptr().addr();
        }
        Ok((Self(values), length))
    }

    fn get(&self, key: &str) -> Result<f64> {
        self.0
            .get(key)
            .copied()
            .with_context(|| format!("the header has no {key}"))
    }

    fn grid(&self) -> Result<GridSpec> {
        let count = |key| {
            let value = self.get(key)?;
            ensure!(
                value >= 1.0 && value.fract() == 0.0,
                "{key} is {value}, not a count"
            );
            Ok(value as usize)
        };
        let (cols, rows) = (count("ncols")?, count("nrows")?);
        check_size(rows, cols)?;
        let size = |key| self.get(key).or_else(|_| self.get("cellsize"));
        let (width, height) = (size("dx")?, size("dy")?);
        ensure!(
            width > 0.0 && height > 0.0,
            "the cell size is not above zero"
        );
        let corner = |corner, centre, size: f64| match self.get(centre) {
            Ok(at) => Ok(at - size / 2.0),
            Err(_) => self.get(corner),
        };
        let (left, bottom) = (
            corner("xllcorner", "xllcenter", width)?,
            corner("yllcorner", "yllcenter", height)?,
        );
        from_lower_left(
            rows,
            cols,
            Point::new(left, bottom),
            Point::new(width, height),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEAD: &str = "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\n";

    fn error(text: &str) -> String {
        read(text.as_bytes(), Coding::default())
            .unwrap_err()
            .to_string()
    }

    #[test]
    fn headers_vary_in_order_case_and_anchor() {
        let text = "\u{feff}NROWS 2\r\nCELLSIZE 10,0\r\nNCOLS 2\r\nXLLCENTER 5\r\nYLLCENTER 5\r\n\
            NODATA_VALUE -3.4e38\r\n 1,5\t-3.3999999521443642e+38 0\r\n7";
        let raster = read(text.as_bytes(), Coding::default())
            .unwrap()
            .without(&[7.0]);
        assert_eq!(
            raster.grid,
            GridSpec::north_up(2, 2, Point::default(), Point::new(10.0, 10.0))
        );
        assert_eq!(
            format!("{:?}", raster.values.values()),
            "[1.5, NaN, 0.0, NaN]"
        );
    }

    #[test]
    fn broken_files_say_what_is_wrong() {
        assert!(error(&format!("{HEAD}1 2\n3")).contains("cut short"));
        assert!(error(&format!("{HEAD}1 2\n3 4 5")).contains("holds more"));
        assert!(error(&format!("{HEAD}1 2\n3 x")).contains("line 7: \"x\""));
        assert!(error(&HEAD.replace(" 2", " 2000000000")).contains("over the limit"));
        assert!(error(&HEAD.replace("cellsize 10", "")).contains("no cellsize"));
    }

    #[test]
    fn no_number_is_split_between_blocks() {
        let cols = BLOCK_BYTES / 41 + 1000;
        let head = format!("ncols {cols} nrows 1 xllcorner 0 yllcorner 0 cellsize 1\n");
        let body: String = (0..cols).map(|col| format!("{col:040} ")).collect();
        let raster = read((head + &body).as_bytes(), Coding::default()).unwrap();
        assert!(
            raster
                .values
                .values()
                .iter()
                .copied()
                .eq((0..cols).map(|col| col as f32))
        );
    }
}
