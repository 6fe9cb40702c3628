//! PNG and PGM images.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use headstart_core::{Cell, Grid};

use super::{Kind, MAX_DEFLATE_RATIO, Raster};
use crate::GridSpec;
use crate::cellwise::par_update;
use crate::check_size;

/// The share of black in the faintest grey that may be a wall, and of white in the darkest that may
/// be a mark. A robot's unexplored grey has 0.2.
const FAINTEST: f32 = 0.08;
/// In pixels, the thinnest black line whose holes are looked for.
const THINNEST: f32 = 0.4;
/// So many grey pixels may be only noise.
const SPECKS: usize = 8;

/// A pixel's mean brightness and, if the image has any, its opacity, both from 0 to 1.
#[derive(Clone, Copy)]
pub struct Pixel {
    pub shade: f64,
    pub alpha: Option<f64>,
}

/// Reads a drawing: whatever is darker than mid-grey, when laid on white paper, is wall.
pub fn floor_plan(bytes: &[u8]) -> Result<Raster> {
    let (mut has_clear, mut has_light, mut dim) = (false, false, 0);
    let mut raster = read(bytes, |pixel| {
        let alpha = pixel.alpha.unwrap_or(1.0);
        has_clear |= alpha == 0.0;
        has_light |= alpha == 1.0 && pixel.shade > 0.5;
        let ink = (1.0 - pixel.shade) * alpha;
        dim += usize::from(ink > 0.5 && ink < f64::from(1.0 - FAINTEST));
        // Rounded to single precision, a shade could cross to the side of the floor.
        if ink > 0.5 { 1.0 } else { ink as f32 }
    })?;
    let grey = lone_grey(&raster.values);
    par_update(&mut raster.values, |_, ink| *ink = f32::from(*ink < 1.0));
    raster.stored.has_transparency = has_clear;
    raster.stored.has_dim_pixels = dim > SPECKS;
    // Where the floor is painted, a GIS means nodata by transparency.
    let clear = (has_clear && has_light).then(|| {
        "its transparent pixels are floor, like its light ones; if they are nodata, make them black".into()
    });
    let grey = grey.map(|Cell { row, col }| {
        format!("its light grey pixels, as at column {col} of row {row}, are floor; if they are walls, as thin ones are after resizing, darken them")
    });
    raster.warning = [clear, grey]
        .into_iter()
        .flatten()
        .reduce(|one: String, other| format!("{one}. Also, {other}"));
    Ok(raster)
}

/// A grey pixel that may be a wall: one of more than a few that are not just a wall's soft edge, or
/// a hole in a thin wall, which is dark on one pixel and, as it slants, pale on two.
fn lone_grey(ink: &Grid<f32>) -> Option<Cell> {
    let grid = GridSpec::of_pixels(ink.rows(), ink.cols());
    let grey = || ink.cells().filter(|&it| (FAINTEST..1.0).contains(&ink[it]));
    let is_hole = |cell: Cell, (down, right): (i64, i64)| {
        let at = |across: i64, along: i64| {
            let row = cell.row as i64 + across * down + along * right;
            let col = cell.col as i64 + across * right + along * down;
            grid.cell(row, col).map_or(1.0, |it| ink[it])
        };
        let [before, own, next, beyond] = [-1, 0, 1, 2].map(|across| at(across, 0));
        let is_pale = before < FAINTEST && next < 1.0 && next.min(beyond) < FAINTEST;
        let goes_on = |along| at(0, along) + at(1, along) > FAINTEST;
        is_pale && own + next > THINNEST && goes_on(-1) && goes_on(1)
    };
    let mut lone = grey().filter(|&cell| grid.around(cell).all(|it| ink[it] < 1.0));
    let lone = lone.next().filter(|_| lone.nth(SPECKS).is_some());
    lone.or_else(|| grey().find(|&cell| is_hole(cell, (0, 1)) || is_hole(cell, (1, 0))))
}

pub fn read(bytes: &[u8], mut value: impl FnMut(Pixel) -> f32) -> Result<Raster> {
    let mut values = Vec::new();
    let take = |pixel| values.push(value(pixel));
    let grid = if bytes.starts_with(b"\x89PNG") {
        png(bytes, take)?
    } else {
        pgm(bytes, take)?
    };
    Ok(Raster::new(grid, values, Kind::FloorPlan))
}

fn png(bytes: &[u8], mut take: impl FnMut(Pixel)) -> Result<GridSpec> {
    const DAMAGED: &str = "the PNG is damaged or cut short";
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().context(DAMAGED)?;
    let info = reader.info();
    let (rows, cols) = (info.height as usize, info.width as usize);
    check_size(rows, cols)?;
    let promised = rows.saturating_mul(info.raw_row_length());
    ensure!(
        promised / MAX_DEFLATE_RATIO <= bytes.len(),
        "{DAMAGED}: it cannot hold {cols} x {rows} pixels"
    );
    let mut pixels = vec![0; reader.output_buffer_size().context(DAMAGED)?];
    let layout = reader.next_frame(&mut pixels).context(DAMAGED)?;
    let size = if layout.bit_depth == png::BitDepth::Sixteen {
        2
    } else {
        1
    };
    let channels = layout.color_type.samples();
    let colours = if channels < 3 { 1 } else { 3 };
    let white = if size == 2 { 65535.0 } else { 255.0 };
    for pixel in pixels[..layout.buffer_size()].chunks_exact(size * channels) {
        let mut samples = pixel
            .chunks_exact(size)
            .map(|sample| f64::from(big_endian(sample)) / white);
        let shade = samples.by_ref().take(colours).sum::<f64>() / colours as f64;
        take(Pixel {
            shade,
            alpha: samples.next(),
        });
    }
    Ok(GridSpec::of_pixels(rows, cols))
}

fn big_endian(bytes: &[u8]) -> u32 {
    bytes
        .iter()
        .fold(0, |value, &byte| value << 8 | u32::from(byte))
}

fn pgm(bytes: &[u8], mut take: impl FnMut(Pixel)) -> Result<GridSpec> {
    let binary = bytes.starts_with(b"P5");
    ensure!(
        binary || bytes.starts_with(b"P2"),
        "the image is neither PNG nor PGM"
    );
    let mut rest = &bytes[2..];
    let mut field =
        |name| next_number(&mut rest).with_context(|| format!("the PGM header has no {name}"));
    let (cols, rows, white) = (
        field("width")? as usize,
        field("height")? as usize,
        field("maximum grey")?,
    );
    check_size(rows, cols)?;
    ensure!(
        (1..=65535).contains(&white),
        "the PGM's maximum grey is {white}, not 1 to 65535"
    );
    let size = if white > 255 { 2 } else { 1 };
    // One byte ends the header, or two if an editor has turned its line ends into CRLF.
    let gap = if rest.starts_with(b"\r\n") && rest.len() == rows * cols * size + 2 {
        2
    } else {
        1
    };
    let mut samples = rest
        .get(gap..)
        .unwrap_or_default()
        .chunks_exact(size)
        .map(big_endian);
    for index in 0..rows * cols {
        let grey = if binary {
            samples.next()
        } else {
            next_number(&mut rest)
        };
        let grey = grey.with_context(|| {
            format!("the PGM is damaged or cut short after {index} of {cols} x {rows} pixels")
        })?;
        ensure!(
            grey <= white,
            "a pixel is {grey}, over the PGM's maximum grey of {white}"
        );
        take(Pixel {
            shade: f64::from(grey) / f64::from(white),
            alpha: None,
        });
    }
    Ok(GridSpec::of_pixels(rows, cols))
}

/// Skips spaces and comments, and reads digits.
fn next_number(rest: &mut &[u8]) -> Option<u32> {
    *rest = rest.trim_ascii_start();
    while rest.starts_with(b"#") {
        let end = rest.iter().position(|byte| b"\r\n".contains(byte))?;
        *rest = rest[end..].trim_ascii_start();
    }
    let (digits, after) =
        rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
    *rest = after;
    std::str::from_utf8(digits).ok()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use png::{BitDepth, ColorType};

    use super::*;

    fn png_of(colour: ColorType, depth: BitDepth, pixels: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
        encoder.set_color(colour);
        encoder.set_depth(depth);
        if colour == ColorType::Indexed {
            encoder.set_palette(vec![250, 250, 250, 0, 0, 90]);
        }
        encoder
            .write_header()
            .unwrap()
            .write_image_data(pixels)
            .unwrap();
        bytes
    }

    #[test]
    fn dark_is_wall_in_every_encoding() {
        let images = [
            png_of(ColorType::Grayscale, BitDepth::One, &[0b0100_0000]),
            png_of(
                ColorType::Grayscale,
                BitDepth::Sixteen,
                &[0x10, 0xff, 0xf0, 0x00],
            ),
            png_of(ColorType::Indexed, BitDepth::Eight, &[1, 0]),
            png_of(ColorType::GrayscaleAlpha, BitDepth::Eight, &[0, 255, 0, 0]),
            png_of(
                ColorType::Rgba,
                BitDepth::Eight,
                &[200, 0, 0, 255, 255, 255, 200, 255],
            ),
            b"P5\n# made by hand\n2 1\n255\n\x0a\xfe".to_vec(),
            b"P5 2 1 1000\n\x00\xff\x03\x00".to_vec(),
            b"P2\r\n2 # wide\r\n1\r\n15\r\n3 12\r\n".to_vec(),
        ];
        for image in images {
            assert_eq!(floor_plan(&image).unwrap().values.values(), [0.0, 1.0]);
            assert!(floor_plan(&image[..image.len() / 2]).is_err());
        }
    }

    #[test]
    fn a_huge_header_is_refused() {
        let error = floor_plan(b"P5 100000 100000 255\n").unwrap_err();
        assert!(error.to_string().contains("over the limit"));
    }
}
