//! Reads GeoTIFF as GDAL does.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use tiff_reader::{Ifd, OpenOptions, TiffFile};

use super::bands::{self, Band, Page};
use super::blocks::{Blocks, explained};
use super::coding::Coding;
use super::georeference::from_transform;
use super::sidecar::Sidecar;
use super::{Kind, Raster, integer_ends, with_neighbours};
use crate::crs::{Crs, GeoKeys};
use crate::error::Conversion;
use crate::time::Stamp;
use crate::{GridSpec, MAX_CELLS, check_size, part};

const WHITE_IS_ZERO: u16 = 0;
const RGB: u16 = 2;
/// In a palette, a colour that is under this in all its channels is nearly black.
const DARK: u16 = u16::MAX / 4;

pub const DESCRIPTION: u16 = 270;
pub const PIXEL_SCALE: u16 = 33550;
pub const TIE_POINTS: u16 = 33922;
pub const TRANSFORMATION: u16 = 34264;
pub const GDAL_METADATA: u16 = 42112;
pub const GDAL_NODATA: u16 = 42113;

const SERIES_CACHE_BYTES: usize = 256 << 20;

pub struct Tiff {
    path: PathBuf,
    file: TiffFile,
    pages: Vec<Page>,
    /// Those of every page, one page after another.
    bands: Vec<Band>,
}

impl Tiff {
    pub fn open(path: &Path) -> Result<Self> {
        Self::of(open(path, 0)?, path)
    }

    /// To read band after band. Interleaved bands share their blocks, so those are then kept.
    pub fn open_series(path: &Path) -> Result<Self> {
        let tiff = Self::open(path)?;
        let is_interleaved =
            |it: &Page| it.image.samples_per_pixel() > 2 && it.image.planar_configuration() == 1;
        match tiff.pages.iter().any(is_interleaved) {
            true => Self::of(open(path, SERIES_CACHE_BYTES)?, path),
            false => Ok(tiff),
        }
    }

    fn of(file: TiffFile, path: &Path) -> Result<Self> {
        let pages = bands::pages(&file, path)?;
        Ok(Self {
            path: path.to_owned(),
            bands: bands::bands(&pages)?,
            file,
            pages,
        })
    }

    /// The bands that hold values, and not a mask.
    pub fn candidates(&self) -> Vec<usize> {
        Vec::from_iter((0..self.bands.len()).filter(|&band| !self.bands[band].notes.is_alpha))
    }

    pub fn name(&self, band: usize) -> Option<&str> {
        self.bands[band].notes.name.as_deref()
    }

    /// The time that a band had in the NetCDF file that it was copied from.
    pub fn copied_time(&self, band: usize) -> Option<Stamp> {
        self.bands[band].notes.time.stamp()
    }

    /// Unless told otherwise, GDAL marks the last of any four bands of bytes as alpha. Taken for
    /// a mask, a last slice or run would be lost.
    pub fn check_series(&self) -> Result<()> {
        let is_doubtful = |band: &Band| {
            band.notes.is_alpha && self.pages[band.page].image.samples_per_pixel() == 4
        };
        if self.bands.iter().any(is_doubtful) {
            let conversion = Conversion::new(
                "its fourth band is marked as alpha, as if the file were a picture",
                "-colorinterp gray,undefined,undefined,undefined -co PHOTOMETRIC=MINISBLACK",
            );
            let conversion = conversion.only_if("that band holds values and not a mask");
            return Err(self.for_all_pages(conversion.into()));
        }
        ensure!(!self.candidates().is_empty(), "it has only alpha bands");
        Ok(())
    }

    pub fn choose(&self, name: Option<&str>) -> Result<usize> {
        if let (None, &[only]) = (name, &self.candidates()[..]) {
            return Ok(only);
        }
        let names = Vec::from_iter(self.bands.iter().map(|band| match &band.notes.name {
            Some(name) => name,
            None if band.notes.is_alpha => "alpha",
            None => "",
        }));
        let noun = if self.pages.len() > 1 && self.pages.len() == names.len() {
            "page"
        } else {
            "band"
        };
        part::choose(noun, &names, name)
    }

    /// Withdraws any advice to convert it, if that would lose pages.
    fn for_all_pages(&self, error: anyhow::Error) -> anyhow::Error {
        match error.downcast_ref::<Conversion>() {
            Some(Conversion { reason, .. }) if self.pages.len() > 1 => anyhow!(
                "{reason}; save it again with one band a page, 32-bit numbers and deflate \
                 compression. GDAL's programs would keep only the first of its {} pages",
                self.pages.len()
            ),
            _ => error,
        }
    }

    pub fn read(&self, band: usize) -> Result<Raster> {
        let raster = self.decode(band);
        raster.map_err(|error| self.for_all_pages(error))
    }

    fn decode(&self, band: usize) -> Result<Raster> {
        let Band {
            page,
            sample,
            notes,
        } = &self.bands[band];
        let Page {
            image,
            mask,
            tagged,
            sidecar,
        } = &self.pages[*page];
        let grid = grid(&self.pages[*tagged].image, sidecar)?;
        let decoder = notes.coding.decoder()?;
        let blocks = Blocks::of(&self.file, image, *sample)?;
        let mut values = vec![0.0; grid.rows * grid.cols];
        let absent = notes.coding.nodata.unwrap_or(0.0) as f32;
        let single = |stored| decoder.single(stored);
        blocks.decode(absent, single, &mut values, |cells, stored| {
            cells.copy_from_slice(stored);
            decoder.decode(cells);
        })?;
        let mut raster = Raster {
            description: [
                words(image, DESCRIPTION).unwrap_or(""),
                &sidecar.description,
            ]
            .concat(),
            crs: self.crs(band)?,
            nodata: notes.coding.nodata,
            unit: notes.unit.clone(),
            is_depth: notes.is_depth == Some(true),
            name: notes.names(),
            ..Raster::new(grid, values, Kind::Values)
        };
        raster.stored.cell_methods = notes.cell_methods.clone().unwrap_or_default();
        let colours = image.photometric_interpretation();
        raster.stored.is_colour = colours == Some(RGB);
        if colours == Some(WHITE_IS_ZERO) || is_drawing(image, &raster) {
            let words = "its numbers are read, and not its colours; save a floor plan as PNG";
            raster.warning = Some(words.into());
        }
        let layout = image.raster_layout().map_err(explained)?;
        if let format @ (1 | 2) = layout.sample_format {
            let ends = integer_ends(layout.bytes_per_sample * 8, format == 2);
            let unmasked = Coding {
                nodata: None,
                ..notes.coding
            }
            .decoder()?;
            raster.stored.ends = ends.map(|end| (end, unmasked.value(end as f32))).into();
        }
        if let Some(mask) = mask {
            apply_mask(&self.file, mask, *sample, &mut raster)?;
        }
        let is_its_alpha = |other: &&Band| other.page == *page && other.notes.is_alpha;
        if let Some(alpha) = self
            .bands
            .iter()
            .find(is_its_alpha)
            .filter(|_| !notes.is_alpha)
        {
            apply_mask(&self.file, image, alpha.sample, &mut raster)?;
            raster.warning = (image.samples_per_pixel() == 4).then(|| {
                "its fourth band is marked as alpha, so cells where that is 0 are nodata".into()
            });
        }
        with_neighbours(raster, &self.path, *sample)
    }

    pub fn crs(&self, band: usize) -> Result<Option<Crs>> {
        let page = &self.pages[self.bands[band].page];
        crs(&self.pages[page.tagged].image, page.sidecar.clone())
    }
}

/// Applies a `.msk` file, which is a TIFF whatever the raster's own format.
pub fn apply_mask_file(path: &Path, band: usize, raster: &mut Raster) -> Result<()> {
    let file = open(path, 0)?;
    apply_mask(&file, file.ifd(0).map_err(explained)?, band, raster)
}

/// Turns the cells where the mask is 0 into nodata, or into wall. A mask of one band serves all.
fn apply_mask(file: &TiffFile, mask: &Ifd, band: usize, raster: &mut Raster) -> Result<()> {
    let band = if mask.samples_per_pixel() == 1 {
        0
    } else {
        band
    };
    let (own, GridSpec { rows, cols, .. }) =
        ((mask.width() as usize, mask.height() as usize), raster.grid);
    ensure!(
        own == (cols, rows),
        "the mask has {} x {} cells, but the raster {cols} x {rows}",
        own.0,
        own.1
    );
    let masked = if raster.kind == Kind::Values {
        f32::NAN
    } else {
        0.0
    };
    Blocks::of(file, mask, band)?.decode(
        0.0,
        |it| it as f32,
        raster.values.values_mut(),
        |cells, valid| {
            for (cell, &valid) in cells.iter_mut().zip(valid) {
                *cell = if valid == 0.0 { masked } else { *cell };
            }
        },
    )
}

fn open(path: &Path, block_cache_bytes: usize) -> Result<TiffFile> {
    let options = OpenOptions {
        block_cache_bytes,
        block_cache_slots: if block_cache_bytes > 0 { 1 << 16 } else { 0 },
        decode_output_bytes: MAX_CELLS.saturating_mul(8),
        ..OpenOptions::default()
    };
    TiffFile::open_with_options(path, options).map_err(explained)
}

fn crs(image: &Ifd, sidecar: Sidecar) -> Result<Option<Crs>> {
    let mut keys = geo_keys(image);
    keys.take_pixel_is_point();
    let own = Crs::from_keys(keys);
    let Some(later) = &sidecar.crs else {
        return own;
    };
    // Where the sidecar only repeats the system, the keys say more: the unit of heights.
    let area = grid(image, &sidecar)?.bounds();
    let same = own
        .ok()
        .flatten()
        .filter(|own| own.agrees_with(later, area) && later.height_unit().is_none());
    Ok(same.or(sidecar.crs))
}

pub fn words(image: &Ifd, tag: u16) -> Option<&str> {
    image.tag(tag)?.value.as_str()
}

fn numbers(image: &Ifd, tag: u16) -> Vec<f64> {
    image
        .tag(tag)
        .and_then(|tag| tag.value.as_f64_vec())
        .unwrap_or_default()
}

/// With a vertical system, GDAL keeps a lone band's scale and offset among the terms that place it.
pub fn vertical_coding(image: &Ifd) -> Coding {
    let [scale, ties] = [PIXEL_SCALE, TIE_POINTS].map(|tag| numbers(image, tag));
    match (&scale[..], &ties[..]) {
        (&[_, _, scale, ..], &[_, _, stored, _, _, value, ..])
            if scale.is_normal()
                && (scale, stored, value) != (1.0, 0.0, 0.0)
                && geo_keys(image).is_vertical() =>
        {
            Coding {
                nodata: None,
                scale: Some(scale),
                offset: Some(value - stored * scale),
            }
        }
        _ => Coding::default(),
    }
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

fn grid(image: &Ifd, sidecar: &Sidecar) -> Result<GridSpec> {
    let (rows, cols) = (image.height() as usize, image.width() as usize);
    check_size(rows, cols)?;
    if let Some(transform) = sidecar.transform {
        return from_transform(rows, cols, transform);
    }
    let [scale, ties, matrix] =
        [PIXEL_SCALE, TIE_POINTS, TRANSFORMATION].map(|tag| numbers(image, tag));
    let mut transform = match (&scale[..], &ties[..], &matrix[..]) {
        // Like GDAL, take a negative y scale for a writer's slip: north is up.
        (&[dx, dy, ..], &[col, row, _, x, y, ..], _) => {
            [x - col * dx, dx, 0.0, y + row * dy.abs(), 0.0, -dy.abs()]
        }
        (_, _, &[dx, skew_x, _, x, skew_y, dy, _, y, ..]) => [x, dx, skew_x, y, skew_y, dy],
        (_, [], _) => return Ok(GridSpec::of_pixels(rows, cols)),
        _ => bail!(super::BY_CONTROL_POINTS),
    };
    if geo_keys(image).take_pixel_is_point() {
        transform[0] -= (transform[1] + transform[2]) / 2.0;
        transform[3] -= (transform[4] + transform[5]) / 2.0;
    }
    from_transform(rows, cols, transform)
}

/// Whether it has a palette, and no place or else black cells that are not 0, as walls would be.
fn is_drawing(image: &Ifd, raster: &Raster) -> bool {
    let Ok(Some(palette)) = image.color_map() else {
        return false;
    };
    let channels = [palette.red(), palette.green(), palette.blue()];
    let is_dark = |value: f32| {
        value > 0.0
            && channels
                .iter()
                .all(|it| it.get(value as usize).is_some_and(|&it| it < DARK))
    };
    !raster.grid.georeferenced || raster.find(is_dark).is_some()
}
