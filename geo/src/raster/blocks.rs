//! A TIFF image's strips or tiles: checked against the file, and then decoded on all cores.

use anyhow::{Context, Result, anyhow, bail, ensure};
use rayon::prelude::*;
use tiff_core::{ByteOrder, Compression, RasterLayout};
use tiff_reader::{Ifd, TiffError, TiffFile};

use super::MAX_DEFLATE_RATIO;
use crate::error::Conversion;

const DAMAGED: &str = "the GeoTIFF is damaged or cut short";
const TO_FLOAT: &str = "-ot Float32 -co NBITS=32 -co COMPRESS=DEFLATE";

/// JPEG, WebP and JPEG XL, whose damage a conversion would keep.
const LOSSY: [u16; 5] = [6, 7, 50001, 50002, 52546];
/// Those of scans, where black is often 1 and so would be walked.
const FAX: [u16; 3] = [2, 3, 4];

/// About how many cells are decoded at once on each core.
const BAND_CELLS: usize = 1 << 20;

/// Blocks overhang the image's edges, and are decoded whole. These many cells are allowed to
/// one block and to all of them, or else four times the image's own.
const MAX_BLOCK_CELLS: usize = 1 << 24;
const MAX_PADDED_CELLS: usize = 1 << 26;
/// A block of interleaved bands is decoded with all of them.
const MAX_BLOCK_SAMPLES: usize = 1 << 27;

pub struct Blocks<'a> {
    file: &'a TiffFile,
    image: &'a Ifd,
    layout: RasterLayout,
    sample: usize,
    /// How many bands a block holds.
    depth: usize,
    height: usize,
    width: usize,
    /// In reading order. A sparse file leaves out the blocks that hold only nodata.
    present: Vec<bool>,
}

/// Tells a sound file that is not read from a damaged one.
pub fn explained(error: TiffError) -> anyhow::Error {
    match error {
        TiffError::UnsupportedBitsPerSample(_) | TiffError::UnsupportedSampleFormat(_) => {
            let reason = "its type of number, such as half-precision or complex, is not read";
            Conversion::new(reason, TO_FLOAT).into()
        }
        TiffError::UnsupportedCompression(code) => {
            let name = Compression::from_code(code).map_or("this", Compression::name);
            let reason = format!("{name} compression (code {code}) is not read");
            if LOSSY.contains(&code) {
                return anyhow!(
                    "{reason}. It may have changed values, such as a mask's zeros, so save the \
                     original with DEFLATE, or a floor plan as PNG"
                );
            }
            let conversion = Conversion::new(reason, TO_FLOAT);
            match FAX.contains(&code) {
                true => conversion.only_if("it is not a floor plan, which must be saved as PNG"),
                false => conversion,
            }
            .into()
        }
        TiffError::DecompressionFailed { reason, .. } if reason.contains("block budget") => {
            let reason =
                "a block is longer than its rows: it is damaged, or a mask that GDAL has padded";
            Conversion::new(reason, "-co TILED=YES -co COMPRESS=DEFLATE").into()
        }
        TiffError::Io(error, _) => error.into(),
        _ => anyhow!(error).context(DAMAGED),
    }
}

impl<'a> Blocks<'a> {
    /// Checks that the file holds what its header promises, before any memory is taken for it.
    pub fn of(file: &'a TiffFile, image: &'a Ifd, sample: usize) -> Result<Self> {
        let layout = image.raster_layout().map_err(explained)?;
        let bands = layout.samples_per_pixel;
        ensure!(sample < bands, "it has no band {}", sample + 1);
        let (planes, plane, depth) = match layout.planar_configuration {
            2 => (bands, sample, 1),
            _ => (1, 0, bands),
        };
        // Whether the numbers were swapped before they were compressed depends on the writer.
        ensure!(
            Compression::from_code(image.compression()) != Some(Compression::Lerc)
                || file.byte_order() == ByteOrder::LittleEndian
                || layout.bytes_per_sample == 1,
            Conversion::new(
                "LERC compression in a big-endian file is not read",
                "-co COMPRESS=DEFLATE"
            )
        );
        let (rows, cols) = (layout.height, layout.width);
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
        let is_within =
            |cells: usize, limit: usize| (1..=limit.max(4 * rows * cols)).contains(&cells);
        let count = || rows.div_ceil(height) * cols.div_ceil(width);
        ensure!(
            is_within(height.saturating_mul(width), MAX_BLOCK_CELLS)
                && is_within(count().saturating_mul(height * width), MAX_PADDED_CELLS),
            "blocks of {width} x {height} are over the limit for {cols} x {rows} cells"
        );
        ensure!(
            is_within((height * width).saturating_mul(depth), MAX_BLOCK_SAMPLES),
            Conversion::new(
                format!("blocks of {width} x {height} cells in {depth} bands are over the limit"),
                "-co INTERLEAVE=BAND -co COMPRESS=DEFLATE"
            )
        );
        let (offsets, lengths) = offsets.zip(lengths).context(DAMAGED)?;
        ensure!(
            offsets.len() == count() * planes && lengths.len() == offsets.len(),
            "{DAMAGED}: it has too few blocks for {cols} x {rows} cells"
        );
        let (size, ratio) = (file.source().len(), max_ratio(image));
        let row_bytes = (width * depth * usize::from(layout.bits_per_sample)).div_ceil(8);
        let mut present = Vec::new();
        let own = offsets
            .iter()
            .zip(&lengths)
            .skip(plane * count())
            .take(count());
        for (index, (&offset, &length)) in own.enumerate() {
            let end = offset.saturating_add(length);
            ensure!(
                end <= size,
                "the file is cut short: it has {size} bytes of {end}"
            );
            present.push(offset > 0 && length > 0);
            let own_rows = height.min(rows - index / cols.div_ceil(width) * height);
            ensure!(
                !present[index] || (own_rows * row_bytes / ratio) as u64 <= length,
                "{DAMAGED}: {length} bytes cannot hold {width} x {own_rows} cells"
            );
        }
        Ok(Self {
            file,
            image,
            layout,
            sample,
            depth,
            height,
            width,
            present,
        })
    }

    /// Calls `store` with each row's cells and the image's samples for them. `single` rounds
    /// those that are 32-bit integers.
    pub fn decode(
        &self,
        absent: f32,
        single: impl Fn(f64) -> f32 + Sync,
        cells: &mut [f32],
        store: impl Fn(&mut [f32], &[f32]) + Sync,
    ) -> Result<()> {
        let cols = self.layout.width;
        let band_rows = self.height * (BAND_CELLS / (self.height * cols * self.depth)).max(1);
        let decode_band = |(band, cells): (usize, &mut [f32])| {
            let first = band * band_rows;
            let bytes = self.file.read_band_window_bytes_from_ifd(
                self.image,
                self.sample,
                first,
                0,
                cells.len() / cols,
                cols,
            );
            let mut samples = samples(
                &bytes.map_err(explained)?,
                self.layout.sample_format,
                self.layout.bytes_per_sample,
                &single,
            )?;
            for (row, (cells, samples)) in
                (first..).zip(cells.chunks_mut(cols).zip(samples.chunks_mut(cols)))
            {
                let present = &self.present[row / self.height * cols.div_ceil(self.width)..];
                for (samples, &present) in samples.chunks_mut(self.width).zip(present) {
                    if !present {
                        samples.fill(absent);
                    }
                }
                store(cells, samples);
            }
            Ok(())
        };
        cells
            .par_chunks_mut(band_rows * cols)
            .enumerate()
            .try_for_each(decode_band)
    }
}

/// The most that the image's compression can shrink anything by.
fn max_ratio(image: &Ifd) -> usize {
    match Compression::from_code(image.compression()) {
        Some(Compression::None) => 1,
        // Two bytes repeat one 128 times.
        Some(Compression::PackBits) => 64,
        Some(Compression::Deflate | Compression::DeflateOld) => MAX_DEFLATE_RATIO,
        // A code is over a byte long, and stands for under 4096.
        Some(Compression::Lzw) => 4096,
        // Four bytes repeat one 128 Ki times.
        Some(Compression::Zstd) => 32 << 10,
        // LERC stores a constant block of any size in its header.
        _ => usize::MAX,
    }
}

fn samples(
    bytes: &[u8],
    format: u16,
    size: usize,
    single: impl Fn(f64) -> f32,
) -> Result<Vec<f32>> {
    macro_rules! each {
        ($sample:ty) => {
            each!($sample, |it| it as f32)
        };
        ($sample:ty, $round:expr) => {
            bytes
                .as_chunks()
                .0
                .iter()
                .map(|&bytes| <$sample>::from_ne_bytes(bytes))
                .map($round)
                .collect()
        };
    }
    Ok(match (format, size) {
        (1, 1) => each!(u8),
        (1, 2) => each!(u16),
        (1, 4) => each!(u32, |it| single(it.into())),
        (1, 8) => each!(u64),
        (2, 1) => each!(i8),
        (2, 2) => each!(i16),
        (2, 4) => each!(i32, |it| single(it.into())),
        (2, 8) => each!(i64),
        (3, 4) => each!(f32),
        (3, 8) => each!(f64),
        _ => bail!(Conversion::new("its type of number is not read", TO_FLOAT)),
    })
}
