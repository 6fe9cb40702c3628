//! Rasters, vectors and tables to engine grids, and back.

pub mod align;
pub mod burn;
pub mod crs;
pub mod frame;
pub mod raster;
pub mod regions;
pub mod text;
pub mod vector;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

/// The most cells that a raster or a plan's grid may have: 20,000 x 20,000.
pub const MAX_CELLS: usize = 400_000_000;

/// The largest file that is read into memory whole: everything but GeoTIFF and ESRI ASCII.
const MAX_FILE_BYTES: u64 = 1 << 30;

/// What a file holds, told by its content where that is possible, and else by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Format {
    GeoTiff,
    EsriAscii,
    Image,
    RosMap,
    TextMap,
    GeoJson,
    Shapefile,
    Table,
}

impl Format {
    fn of(path: &Path) -> Result<Self> {
        // A pipe would lose the bytes that are read here.
        ensure!(
            path.metadata()?.is_file(),
            "this is a folder or a pipe, not a file"
        );
        let mut head = Vec::new();
        File::open(path)?.take(4096).read_to_end(&mut head)?;
        ensure!(!head.is_empty(), "the file is empty");
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let text = text::decode(&head);
        Ok(match (&head[..], extension.to_str().unwrap_or("")) {
            ([b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..], _) => Self::GeoTiff,
            ([0x89, b'P', b'N', b'G', ..], _) => Self::Image,
            ([b'P', b'2' | b'5', b' ' | b'\t' | b'\r' | b'\n' | b'#', ..], _) => Self::Image,
            ([0, 0, 0x27, 0x0a, ..], "shx") | (_, "dbf" | "prj") => {
                bail!(
                    "this is a part of a shapefile or raster; name the main file, such as the .shp"
                )
            }
            ([0, 0, 0x27, 0x0a, ..], _) => Self::Shapefile,
            ([b'P', b'K', 3, 4, ..] | [0x1f, 0x8b, ..], _) => {
                bail!("this is an archive or a workbook; unpack it, or save the sheet as CSV")
            }
            (_, "tif" | "tiff" | "png" | "pgm" | "shp") => {
                bail!("the file does not start as a .{} does", extension.display())
            }
            _ if text.contains('\0') => bail!(
                "this format is not read; convert it to GeoTIFF with gdal_translate, or to \
                 GeoJSON with ogr2ogr"
            ),
            (_, "yaml" | "yml") => Self::RosMap,
            (_, "csv" | "tsv") => Self::Table,
            (_, "geojson" | "json") => Self::GeoJson,
            (_, "asc") => Self::EsriAscii,
            _ if text.trim_start().starts_with('{') => Self::GeoJson,
            _ if raster::starts_as_esri_ascii(&text) => Self::EsriAscii,
            _ if raster::starts_as_text_map(&text) => Self::TextMap,
            _ => Self::Table,
        })
    }
}

/// Whether the file holds features (a table, GeoJSON or a shapefile) rather than cells.
pub fn is_vector(path: &Path) -> Result<bool> {
    let format = named(path, || Format::of(path))?;
    Ok(matches!(
        format,
        Format::GeoJson | Format::Shapefile | Format::Table
    ))
}

/// Puts the file's name before any error of `work`.
pub fn named<T>(path: &Path, work: impl FnOnce() -> Result<T>) -> Result<T> {
    work().map_err(|error| error.context(path.display().to_string()))
}

fn read_whole(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path)?;
    ensure!(
        file.metadata()?.len() <= MAX_FILE_BYTES,
        "the file is over the limit of 1 GiB for its format"
    );
    let mut bytes = Vec::new();
    file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The file beside `path` that has its stem and this extension, in either case.
fn sidecar(path: &Path, extension: &str) -> Option<PathBuf> {
    [extension.to_owned(), extension.to_uppercase()]
        .into_iter()
        .map(|extension| path.with_extension(extension))
        .find(|path| path.is_file())
}

/// Refuses a size before anything is allocated for it.
pub fn check_size(rows: usize, cols: usize) -> Result<()> {
    ensure!(
        rows > 0 && cols > 0,
        "a grid of {cols} x {rows} has no cells"
    );
    ensure!(
        rows.checked_mul(cols)
            .is_some_and(|cells| cells <= MAX_CELLS),
        "{cols} x {rows} cells is over the limit of {} million",
        MAX_CELLS / 1_000_000
    );
    Ok(())
}
