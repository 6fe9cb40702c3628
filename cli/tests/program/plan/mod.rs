//! `headstart plan`, and a scratch folder in which to run it.

mod advice;
mod again;
mod areas;
mod brute;
mod crowd;
mod dice;
mod doubts;
mod evidence;
mod features;
mod fine_cells;
mod floors;
mod heights;
#[cfg(target_os = "linux")]
mod limits;
mod monotone;
mod overlays;
mod parts;
mod perimeters;
mod queues;
mod random;
mod rasters;
mod redrawn;
mod reproject;
mod results;
mod road_traps;
mod roads;
mod sidecars;
mod study_file;
mod tables;
mod walls;
mod within_cells;

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use headstart_core::Grid;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Ran, headstart};

type Row = HashMap<String, String>;

struct Site(TempDir);

impl Site {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn file(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), content).unwrap();
        self
    }

    /// An ESRI ASCII grid with its lower left corner at `corner`. Rows are parted by `/`, and
    /// `_` is nodata.
    fn grid(&self, name: &str, corner: (f64, f64), cell: f64, rows: &str) -> &Self {
        let (count, body) = (
            rows.split('/').count(),
            rows.replace('/', "\n").replace('_', "-9999"),
        );
        let (cols, (x, y)) = (body.split_whitespace().count() / count, corner);
        let head =
            format!("ncols {cols}\nnrows {count}\nxllcorner {x}\nyllcorner {y}\ncellsize {cell}");
        self.file(name, format!("{head}\nNODATA_value -9999\n{body}\n"))
    }

    /// GeoJSON of features, each a geometry's type, its coordinates and its properties.
    fn features(&self, name: &str, features: &[(&str, Value, Value)]) -> &Self {
        let feature = |(kind, coordinates, properties): &(&str, Value, Value)| json!({"type": "Feature", "properties": properties, "geometry": {"type": kind, "coordinates": coordinates}});
        let features: Vec<_> = features.iter().map(feature).collect();
        self.file(
            name,
            json!({"type": "FeatureCollection", "features": features}).to_string(),
        )
    }

    /// `plan` with these flags, writing to `out`.
    fn command(&self, flags: &str) -> Command {
        let mut command = headstart();
        command
            .current_dir(self.0.path())
            .args(["plan", "--out", "out"])
            .args(flags.split_whitespace());
        command
    }

    fn plan(&self, flags: &str) -> Ran {
        let ran = finish(self.command(flags));
        assert_eq!(ran.status, 0, "{flags}\n{}", ran.err);
        ran
    }

    /// Checks that the flags are refused, with an error that holds each of the words.
    #[track_caller]
    fn refuses(&self, flags: &str, words: &[&str]) {
        let ran = finish(self.command(flags));
        assert_eq!((ran.status, &*ran.out), (2, ""), "{flags}\n{}", ran.err);
        let error = &ran.err[ran.err.find("error:").unwrap()..];
        assert!(
            words.iter().all(|word| error.contains(word)),
            "{words:?} are not all in: {error}"
        );
    }

    fn people(&self) -> Vec<Row> {
        let mut table = csv::Reader::from_path(self.path("out/people.csv")).unwrap();
        table.deserialize().map(Result::unwrap).collect()
    }

    /// One column of `people.csv`, with spaces between its cells and `_` for an empty one.
    fn column(&self, name: &str) -> String {
        let cell = |row: &Row| {
            if row[name].is_empty() {
                "_".into()
            } else {
                row[name].clone()
            }
        };
        self.people().iter().map(cell).collect::<Vec<_>>().join(" ")
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&fs::read(self.path("out").join(name)).unwrap()).unwrap()
    }

    fn tiff(&self, name: &str) -> tiff_reader::TiffFile {
        tiff_reader::TiffFile::open(self.path("out").join(name)).unwrap()
    }

    fn raster(&self, name: &str) -> Grid<f64> {
        let file = self.tiff(name);
        let values = match name {
            "status.tif" => file.read_image::<u8>(0).unwrap().mapv(f64::from),
            _ => file.read_image::<f32>(0).unwrap().mapv(f64::from),
        };
        Grid::from_values(
            values.shape()[0],
            values.shape()[1],
            values.into_iter().collect(),
        )
        .unwrap()
    }

    /// A result raster in the form that `grid` takes.
    fn picture(&self, name: &str) -> String {
        let raster = self.raster(name);
        let row = |row: &[f64]| {
            row.iter()
                .map(|&value| (value as f32).to_string())
                .collect::<Vec<_>>()
                .join(" ")
        };
        raster
            .values()
            .chunks(raster.cols())
            .map(row)
            .collect::<Vec<_>>()
            .join(" / ")
            .replace("NaN", "_")
    }
}

fn finish(mut command: Command) -> Ran {
    command.output().unwrap().into()
}
