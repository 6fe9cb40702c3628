//! What a file holds, told by its content where that is possible, and else by its name.

use std::io::Read;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::{Encoding, files};

pub const ESRI_ASCII_KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    GeoTiff,
    NetCdf,
    EsriAscii,
    Image,
    RosMap,
    TextMap,
    GeoJson,
    Shapefile,
    GeoPackage,
    /// Shapefiles, or a workbook.
    Zip,
    Table,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        let mut head = Vec::new();
        files::open(path)?.take(4096).read_to_end(&mut head)?;
        ensure!(!head.is_empty(), "the file is empty");
        crate::vector::unread::refuse_binary(&head)?;
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let text = Encoding::UTF_8.decode(&head);
        crate::raster::unread::check(&head, &text, extension.to_str().unwrap_or(""))?;
        Ok(match (&head[..], extension.to_str().unwrap_or("")) {
            ([b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..], _) => Self::GeoTiff,
            ([b'C', b'D', b'F', 1 | 2 | 5, ..] | [0x89, b'H', b'D', b'F', ..], _) => Self::NetCdf,
            ([0x89, b'P', b'N', b'G', ..], _) => Self::Image,
            ([b'P', b'2' | b'5', b' ' | b'\t' | b'\r' | b'\n' | b'#', ..], _) => Self::Image,
            ([0, 0, 0x27, 0x0a, ..], "shx") | (_, "dbf" | "prj") => {
                bail!(
                    "this is a part of a shapefile or raster; name the main file, such as the .shp"
                )
            }
            ([0, 0, 0x27, 0x0a, ..], _) => Self::Shapefile,
            ([b'P', b'K', 3, 4, ..], _) => Self::Zip,
            _ if head.starts_with(b"SQLite format 3\0") => Self::GeoPackage,
            ([0xff, 0xd8, 0xff, ..], _) => bail!(
                "JPEG is not read. It may have changed values, such as a mask's zeros, so save the \
                 original as GeoTIFF, or a floor plan as PNG"
            ),
            ([0x1f, 0x8b, ..], _) => bail!("this is a gzip archive; unpack it"),
            ([b'B', b'Z', b'h', ..], "bz2") => bail!("this is a bzip2 archive; unpack it"),
            (_, "tif" | "tiff" | "nc" | "png" | "pgm" | "shp" | "gpkg" | "xlsx") => {
                bail!("the file does not start as a .{} does", extension.display())
            }
            (_, "csv" | "tsv") if text.contains('\0') => {
                bail!("it holds NUL bytes, so it is damaged or is not text; save it as CSV again")
            }
            _ if text.contains('\0') => bail!(
                "this format is not read; save a floor plan as PNG, and convert a raster to \
                 GeoTIFF with gdal_translate, or features to GeoJSON with ogr2ogr"
            ),
            (_, "yaml" | "yml") => Self::RosMap,
            (_, "csv" | "tsv") => Self::Table,
            (_, "geojson" | "json") => Self::GeoJson,
            (_, "asc") => Self::EsriAscii,
            _ if text.trim_start().starts_with('{') => Self::GeoJson,
            _ if starts_as_esri_ascii(&text) => Self::EsriAscii,
            _ if starts_as_text_map(&text) => Self::TextMap,
            _ => Self::Table,
        })
    }

    pub fn is_vector(self) -> bool {
        matches!(
            self,
            Self::GeoJson | Self::Shapefile | Self::GeoPackage | Self::Zip | Self::Table
        )
    }
}

fn starts_as_esri_ascii(text: &str) -> bool {
    let first = text.split_whitespace().next().unwrap_or("");
    ESRI_ASCII_KEYS
        .iter()
        .any(|key| key.eq_ignore_ascii_case(first))
}

fn starts_as_text_map(text: &str) -> bool {
    let first = text
        .trim_start()
        .split(['\n', '\r'])
        .next()
        .unwrap_or("")
        .trim_end();
    // Mostly, not wholly, so that a slip in the first row gets this reader's error.
    let known = first
        .chars()
        .filter(|symbol| "#.FJE".contains(*symbol))
        .count();
    is_moving_ai(first) || 2 * known > first.len() && !text.contains([',', ';'])
}

pub fn is_moving_ai(first_line: &str) -> bool {
    first_line
        .to_lowercase()
        .split_whitespace()
        .eq(["type", "octile"])
}
