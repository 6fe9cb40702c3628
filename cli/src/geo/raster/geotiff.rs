//! Reads GeoTIFF as GDAL does.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use tiff_reader::{Ifd, OpenOptions, TiffFile};

use super::{Kind, Nodata, Raster, framed};
use crate::geo::crs::{Crs, GeoKeys};
use crate::geo::frame::Frame;
use crate::geo::{MAX_CELLS, check_size};

const SUBFILE_TYPE: u16 = 254;
pub const PIXEL_SCALE: u16 = 33550;
pub const TIE_POINTS: u16 = 33922;
pub const TRANSFORMATION: u16 = 34264;
pub const GDAL_METADATA: u16 = 42112;
pub const GDAL_NODATA: u16 = 42113;

const FULL_SIZE_MASK: u32 = 4;
const DAMAGED: &str = "the GeoTIFF is damaged or cut short";

/// About how many cells are decoded at once on each core.
const BAND_CELLS: usize = 1 << 20;

pub fn open(path: &Path) -> Result<TiffFile> {
    // Every block is read once, so a cache would only hold memory.
    let options = OpenOptions {
        block_cache_bytes: 0,
        decode_output_bytes: MAX_CELLS.saturating_mul(8),
        ..OpenOptions::default()
    };
    TiffFile::open_with_options(path, options).context(DAMAGED)
}

pub fn crs(file: &TiffFile) -> Result<Option<Crs>> {
    let mut keys = geo_keys(file.ifd(0)?);
    keys.take_pixel_is_point();
    Crs::from_keys(keys)
}

pub fn read(file: &TiffFile, nodata: &[f64]) -> Result<Raster> {
    let image = file.ifd(0).context(DAMAGED)?;
    let frame = frame(image)?;
    let bands = image.samples_per_pixel();
    ensure!(
        bands == 1,
        "it has {bands} bands; choose one with: gdal_translate -b 1 THIS_FILE band.tif"
    );
    let own: Option<f64> = words(image, GDAL_NODATA)
        .map(|text| {
            text.trim()
                .parse()
                .context("its nodata value is not a number")
        })
        .transpose()?;
    // The file's nodata is a stored number, and the user's is a value after scale and offset.
    let (stored, declared) = (Nodata::new(own, &[]), Nodata::new(None, nodata));
    let (scale, offset) = (
        metadata(image, "scale").unwrap_or(1.0),
        metadata(image, "offset").unwrap_or(0.0),
    );
    let absent = own.unwrap_or(0.0) as f32;
    Blocks::of(file, image)?;
    let mut values = vec![0.0; frame.rows * frame.cols];
    decode(file, image, absent, &mut values, |cell, sample| {
        *cell = declared.or_nan((f64::from(stored.or_nan(sample)) * scale + offset) as f32);
    })?;
    let is_mask = |other: &&Ifd| {
        other.tag(SUBFILE_TYPE).and_then(|tag| tag.value.as_u32()) == Some(FULL_SIZE_MASK)
            && (other.width(), other.height()) == (image.width(), image.height())
    };
    if let Some(mask) = file.ifds().iter().find(is_mask) {
        decode(file, mask, 0.0, &mut values, |cell, valid| {
            *cell = if valid == 0.0 { f32::NAN } else { *cell }
        })?;
    }
    Ok(Raster {
        crs: crs(file)?,
        nodata: own,
        ..Raster::new(frame, values, Kind::Values)
    })
}

fn words(image: &Ifd, tag: u16) -> Option<&str> {
    image.tag(tag)?.value.as_str()
}

fn numbers(image: &Ifd, tag: u16) -> Vec<f64> {
    image
        .tag(tag)
        .and_then(|tag| tag.value.as_f64_vec())
        .unwrap_or_default()
}

/// The band's scale or offset, from an item like `<Item role="scale">0.1</Item>`.
fn metadata(image: &Ifd, role: &str) -> Option<f64> {
    let (_, item) = words(image, GDAL_METADATA)?.split_once(&format!("role=\"{role}\""))?;
    item.split(['>', '<']).nth(1)?.trim().parse().ok()
}

fn geo_keys(image: &Ifd) -> GeoKeys {
    let directory = image
        .tag(GeoKeys::DIRECTORY_TAG)
        .and_then(|tag| tag.value.as_u16_slice());
    GeoKeys {
        directory: directory.unwrap_or_default().to_vec(),
        doubles: numbers(image, GeoKeys::DOUBLES_TAG),
        text: words(image, GeoKeys::TEXT_TAG)
            .unwrap_or_default()
            .to_owned(),
    }
}

fn frame(image: &Ifd) -> Result<Frame> {
    let (rows, cols) = (image.height() as usize, image.width() as usize);
    check_size(rows, cols)?;
    let [scale, ties, matrix] =
        [PIXEL_SCALE, TIE_POINTS, TRANSFORMATION].map(|tag| numbers(image, tag));
    let mut transform = match (&scale[..], &ties[..], &matrix[..]) {
        // Like GDAL, take a negative y scale for a writer's slip: north is up.
        (&[dx, dy, ..], &[col, row, _, x, y, ..], _) => {
            [x - col * dx, dx, 0.0, y + row * dy.abs(), 0.0, -dy.abs()]
        }
        (_, _, &[dx, skew_x, _, x, skew_y, dy, _, y, ..]) => [x, dx, skew_x, y, skew_y, dy],
        (_, [], _) => return Ok(Frame::of_pixels(rows, cols)),
        _ => bail!(
            "it is placed by control points; make it a grid with: gdalwarp THIS_FILE grid.tif"
        ),
    };
    if geo_keys(image).take_pixel_is_point() {
        transform[0] -= transform[1] / 2.0;
        transform[3] -= transform[5] / 2.0;
    }
    framed(rows, cols, transform)
}

/// An image's strips or tiles.
struct Blocks {
    height: usize,
    width: usize,
    /// In reading order. A sparse file leaves out the blocks that hold only nodata.
    present: Vec<bool>,
}

impl Blocks {
    /// Checks that the file holds what its header promises.
    fn of(file: &TiffFile, image: &Ifd) -> Result<Self> {
        let (rows, cols) = (image.height() as usize, image.width() as usize);
        let (height, width, offsets, lengths) = match image.tile_height().zip(image.tile_width()) {
            Some((height, width)) => (
                height as usize,
                width as usize,
                image.tile_offsets(),
                image.tile_byte_counts(),
            ),
            None => (
                rows.min(image.rows_per_strip() as usize),
                cols,
                image.strip_offsets(),
                image.strip_byte_counts(),
            ),
        };
        let modest = height.saturating_mul(width) <= (4 * rows * cols).max(1 << 24);
        ensure!(
            height > 0 && width > 0 && modest,
            "{DAMAGED}: its blocks are {width} x {height}"
        );
        let (offsets, lengths) = offsets.zip(lengths).context(DAMAGED)?;
        let count = rows.div_ceil(height) * cols.div_ceil(width);
        ensure!(
            offsets.len() == count && lengths.len() == count,
            "{DAMAGED}: it has too few blocks for {cols} x {rows} cells"
        );
        let blocks = offsets.iter().zip(&lengths);
        let end = blocks
            .clone()
            .map(|(offset, length)| offset.saturating_add(*length))
            .max()
            .unwrap_or(0);
        let size = file.source().len();
        ensure!(
            end <= size,
            "the file is cut short: it has {size} bytes of {end}"
        );
        let present = blocks
            .map(|(&offset, &length)| offset > 0 && length > 0)
            .collect();
        Ok(Self {
            height,
            width,
            present,
        })
    }
}

/// Calls `store` with each cell and the image's sample for it, a band of rows at a time.
fn decode(
    file: &TiffFile,
    image: &Ifd,
    absent: f32,
    cells: &mut [f32],
    store: impl Fn(&mut f32, f32) + Sync,
) -> Result<()> {
    let blocks = Blocks::of(file, image)?;
    let layout = image.raster_layout().context(DAMAGED)?;
    let cols = layout.width;
    let band_rows = blocks.height * (BAND_CELLS / (blocks.height * cols)).max(1);
    let decode_band = |(band, cells): (usize, &mut [f32])| {
        let first = band * band_rows;
        let bytes =
            file.read_band_window_bytes_from_ifd(image, 0, first, 0, cells.len() / cols, cols);
        let samples = samples(
            &bytes.context("its cells cannot be decoded")?,
            layout.sample_format,
            layout.bytes_per_sample,
        )?;
        for (row, (cells, samples)) in
            (first..).zip(cells.chunks_mut(cols).zip(samples.chunks(cols)))
        {
            let present = &blocks.present[row / blocks.height * cols.div_ceil(blocks.width)..];
            let parts = cells
                .chunks_mut(blocks.width)
                .zip(samples.chunks(blocks.width));
            for ((cells, samples), &present) in parts.zip(present) {
                for (cell, &sample) in cells.iter_mut().zip(samples) {
                    store(cell, if present { sample } else { absent });
                }
            }
        }
        Ok(())
    };
    cells
        .par_chunks_mut(band_rows * cols)
        .enumerate()
        .try_for_each(decode_band)
}

fn samples(bytes: &[u8], format: u16, size: usize) -> Result<Vec<f32>> {
    macro_rules! each {
        ($sample:ty) => {
            bytes
                .as_chunks()
                .0
                .iter()
                .map(|&bytes| <$sample>::from_ne_bytes(bytes) as f32)
                .collect()
        };
    }
    Ok(match (format, size) {
        (1, 1) => each!(u8),
        (1, 2) => each!(u16),
        (1, 4) => each!(u32),
        (1, 8) => each!(u64),
        (2, 1) => each!(i8),
        (2, 2) => each!(i16),
        (2, 4) => each!(i32),
        (2, 8) => each!(i64),
        (3, 4) => each!(f32),
        (3, 8) => each!(f64),
        _ => bail!(
            "its type of number is not read; convert it with: gdal_translate -ot Float32 THIS_FILE float.tif"
        ),
    })
}
